import type { HookContext } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { loadMediaFor } from "../media/chat-files.ts";
import { mediaDirOf, mediaRootsOf, resolveLocalMedia, saveMedia } from "../media/store.ts";
import { homeOf } from "../workspace/reach.ts";
import type { Part } from "./channel.ts";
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
  // What a guest's turn may not read, it may not attach either.
  const roots =
    context.isOwner === false
      ? [homeOf(host, context), mediaDirOf(host.paths)]
      : mediaRootsOf(host.paths, host.config.current, context.agentId);
  const maxBytes = maxBytesOf(line);
  const { buffer, ...media } = await loadMediaFor(host, context, source, { roots, maxBytes });
  const filePath =
    isRemote || /^data:/i.test(source)
      ? (await saveMedia(host.paths, buffer, { ...media, folder: "outbound", maxBytes })).path
      : await resolveLocalMedia(source, roots);
  return { mediaUrls: [isRemote ? source : filePath], filePath };
}
