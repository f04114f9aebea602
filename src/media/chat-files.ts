import { resolveUserPath } from "../config/paths.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { realPathOf } from "../core/files.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";
import { homeOf } from "../workspace/reach.ts";
import type { Media } from "./download.ts";
import { type LoadOptions, loadMedia, resolveLocalMedia } from "./store.ts";

// All chats share the media folder, so it is noted which one each file was received in or made for.

const chatsOfFiles = ({ db }: Host): Records<string> => new Records(db, "media-chats");

/** A chat goes by its guests' folder, which is one for all where the operator shares the workspace. */
const chatOf = (host: Host, caller: Partial<Caller>): string =>
  homeOf(host, { ...caller, isOwner: false, workspaceDir: undefined });

const isLocal = (source: string): boolean => !/^(https?:\/\/|data:)/i.test(source);

export async function keepForChat(host: Host, caller: Caller, files: string[]): Promise<void> {
  const chat = chatOf(host, caller);
  for (const file of files.filter(isLocal)) await chatsOfFiles(host).set(realPathOf(resolveUserPath(file)), chat);
}

/** Loads media on a caller's behalf. A guest does not get a file of another chat, even by its exact name. */
export async function loadMediaFor(
  host: Host,
  caller: Partial<Caller>,
  source: string,
  options: LoadOptions,
): Promise<Media> {
  if (caller.isOwner === false && isLocal(source)) {
    const chat = await chatsOfFiles(host).get(await resolveLocalMedia(source, options.roots));
    if (chat && chat !== chatOf(host, caller))
      throw new Problem("REFUSED", `The file ${source} belongs to another chat.`);
  }
  return loadMedia(source, options);
}
