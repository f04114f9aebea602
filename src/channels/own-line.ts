import { Problem } from "../core/errors.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { entriesNamed, findLine, type Line } from "./find.ts";

/** A plugin that could speak for another's channel could pose as any of its senders, approvers among them. */
export async function ownLine({ host, scope }: Asker, channel: string, accountId: string): Promise<Line | undefined> {
  const owner = entriesNamed(host, channel)[0]?.scope.id;
  if (owner === undefined || owner === scope.id) return findLine(host, channel, accountId);
  throw new Problem(
    "REFUSED",
    `${scope.title} cannot act for channel "${channel}", which belongs to plugin "${owner}".`,
  );
}
