import type { Caller } from "../../core/caller.ts";
import type { Host } from "../../host/host.ts";
import { homeOf } from "../../workspace/reach.ts";

/** Where a conversation's notes are: the workspace for its owner alone, and the chat's own folder for anyone else. */
export function notesDirOf(host: Host, caller: Caller): string {
  return homeOf(host, { ...caller, isOwner: caller.isOwner && caller.conversation?.chatType !== "group" });
}
