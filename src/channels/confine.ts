import { Problem } from "../core/errors.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { mediaDirOf, resolveLocalMedia } from "../media/store.ts";
import { entriesNamed } from "./find.ts";
import type { Arrival } from "./receive.ts";

/** Keeps a restricted plugin from using a message to read what it may not: other sessions, files or URLs. */
export async function confineArrival({ host, scope }: Asker, arrival: Arrival): Promise<void> {
  const { channel } = arrival.conversation;
  if (entriesNamed(host, channel)[0]?.scope.id !== scope.id) {
    throw new Problem(
      "REFUSED",
      `${scope.title} is restricted, and may hand in messages only for a channel of its own.`,
    );
  }
  // Any other key is worked out by the gateway, which gives the same one to a plugin that asked for its route.
  if (arrival.route?.sessionKey.split(":")[2] !== channel) arrival.route = undefined;
  for (const file of arrival.attachments ?? [])
    file.path = await resolveLocalMedia(file.path, [mediaDirOf(host.paths)]);
}
