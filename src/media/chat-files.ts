import { resolveUserPath } from "../config/paths.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { isInside, realPathOf, statOf } from "../core/files.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";
import { homeOf } from "../workspace/reach.ts";
import { mediaDirOf, mediaRootsOf, resolveLocalMedia } from "./store.ts";

// All chats share the media folder, so it is noted which of them each file was received in or made for.

/** A file's time may lag the clock by a tick of the kernel's. */
const CLOCK_SLACK_MS = 20;

const notes = ({ db }: Host): Records<{ chats: string[]; writtenAt?: number }> => new Records(db, "media-chats");

/** What is written under a name that was used before is another file, and no longer those chats'. */
async function chatsOf(host: Host, file: string): Promise<string[] | undefined> {
  const note = await notes(host).get(file);
  return note?.writtenAt === statOf(file)?.mtimeMs ? note?.chats : undefined;
}

/** A chat goes by its guests' folder, which is one for all where the operator shares the workspace. */
const chatOf = (host: Host, caller: Partial<Caller>): string =>
  homeOf(host, { ...caller, isOwner: false, workspaceDir: undefined });

const isLocal = (source: string): boolean => !/^(https?:\/\/|data:)/i.test(source);

/** Where a caller's media may come from. What a guest's turn may not read, it may not attach either. */
export function mediaRootsFor(host: Host, caller: Partial<Caller>): string[] {
  if (caller.isOwner === false) return [homeOf(host, caller), mediaDirOf(host.paths)];
  return mediaRootsOf(host.paths, host.config.current, caller.agentId);
}

export async function keepForChat(host: Host, caller: Caller, files: string[]): Promise<void> {
  const chat = chatOf(host, caller);
  for (const given of files.filter(isLocal)) {
    const file = realPathOf(resolveUserPath(given));
    const chats = (await chatsOf(host, file)) ?? [];
    if (!chats.includes(chat))
      await notes(host).set(file, { chats: [...chats, chat], writtenAt: statOf(file)?.mtimeMs });
  }
}

/** Keeps for a chat the files that a tool's result names and that the tool made, which it may have written by itself. */
export function keepMadeForChat(host: Host, caller: Caller, result: string, startedAt: number): Promise<void> {
  const folder = mediaDirOf(host.paths);
  // A name may hold spaces and may be followed by more words, so every place where it could end is tried.
  const named = result.split(folder).flatMap((rest, index) => {
    const [name = ""] = /^[^\n"\\]{0,300}/.exec(index > 0 ? rest : "") ?? [];
    return Array.from(name.matchAll(/(?<=\w)\b/g), (end) => folder + name.slice(0, end.index));
  });
  const isNew = (file: string): boolean => {
    const stats = statOf(file);
    return stats?.isFile() === true && stats.ctimeMs >= startedAt - CLOCK_SLACK_MS;
  };
  return keepForChat(host, caller, [...new Set(named)].filter(isNew));
}

/**
 * Refuses a guest the files of other chats. A file of no chat goes out if a plugin attaches it, and is refused if the
 * model names it, since a guest can tell the model any name.
 */
export async function requireOwnFile(
  host: Host,
  caller: Partial<Caller>,
  source: string,
  namedBy: "model" | "plugin",
): Promise<void> {
  if (caller.isOwner !== false || !isLocal(source)) return;
  const file = await resolveLocalMedia(source, mediaRootsFor(host, caller));
  const chats = await chatsOf(host, file);
  const isFree = namedBy === "plugin" || !isInside(realPathOf(mediaDirOf(host.paths)), file);
  if (chats ? chats.includes(chatOf(host, caller)) : isFree) return;
  throw new Problem(
    "REFUSED",
    `The file ${source} ${chats ? "belongs to another chat" : "was not made for this chat"}.`,
  );
}
