import type { Caller } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import type { HookContext } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { mediaRootsFor, requireOwnFile } from "../media/chat-files.ts";
import { loadMedia, resolveLocalMedia, saveMedia } from "../media/store.ts";
import type { Part } from "./channel.ts";
import { withoutFiles } from "./directives.ts";
import { type Line, maxBytesOf } from "./find.ts";

/** Checks that a file may leave, and brings it to this machine if the channel cannot take a URL. */
export async function outgoingFile(
  host: Host,
  source: string,
  context: HookContext,
  line?: Line,
): Promise<Pick<Part, "mediaUrls" | "filePath">> {
  const isRemote = /^https?:\/\//i.test(source);
  if (isRemote && !line?.channel.needsLocalFiles) return { mediaUrls: [source] };
  await requireOwnFile(host, context, source, "plugin");
  const [roots, maxBytes] = [mediaRootsFor(host, context), maxBytesOf(line)];
  const { buffer, ...media } = await loadMedia(source, { roots, maxBytes });
  const filePath =
    isRemote || /^data:/i.test(source)
      ? (await saveMedia(host.paths, buffer, { ...media, folder: "outbound", maxBytes })).path
      : await resolveLocalMedia(source, roots);
  return { mediaUrls: [isRemote ? source : filePath], filePath };
}

/** A reply loses its files if the model named one that is not this chat's. `attached` are those that tools gave. */
export async function withOwnFiles(host: Host, caller: Caller, reply: Reply, attached: string[]): Promise<Reply> {
  try {
    const named = (reply.mediaUrls ?? []).filter((source) => !attached.includes(source));
    for (const source of named) await requireOwnFile(host, caller, source, "model");
    return reply;
  } catch (error) {
    host.scope.log.warn(`A reply goes out without its files. ${messageOf(error)}`);
    return withoutFiles(reply);
  }
}
