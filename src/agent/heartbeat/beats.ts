import path from "node:path";
import { isApprover } from "../../approvals/approvers.ts";
import { readText } from "../../config/document.ts";
import type { Caller, Conversation, Grant } from "../../core/caller.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import { fire } from "../../core/hooks.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { memoize } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { locateSession, workspaceDirOf } from "../agents.ts";
import { hasSystemEvents } from "../system-events.ts";
import { runTurn } from "../turn.ts";
import { speakUp } from "../unprompted.ts";
import { heartbeatSettings } from "./settings.ts";

const COALESCE_MS = 250;
const ALL_QUIET = "HEARTBEAT_OK";
/** With `HEARTBEAT_OK`, a remark up to this long is taken as part of the acknowledgement. */
const LONGEST_REMARK = 300;
const USUAL_PROMPT = `This is a heartbeat, and no person has written. Act on any system events and on the checklist, if there is one.
Answer ${ALL_QUIET} if nothing needs the user's attention. Any other answer is sent to them.`;
const AT_AN_EDGE = new RegExp(`^\\W{0,4}${ALL_QUIET}\\W{0,4}|[*_\`]{0,2}${ALL_QUIET}\\W{0,4}$`);

export interface Wake {
  agentId?: string;
  sessionKey?: string;
  /** In place of the setting of that name. */
  target?: string;
  isScheduled?: boolean;
  /** Of the restricted plugin that asks for it. */
  grant?: Grant;
}

export type BeatResult = { status: "ran"; durationMs: number } | { status: "skipped" | "failed"; reason: string };

type Settings = ReturnType<typeof heartbeatSettings>;

const stateOf = memoize((host: Host) => {
  const state = { requested: new Map<string, NodeJS.Timeout>(), beats: new KeyedQueue(), stop: new AbortController() };
  host.scope.onClose("Stopping the heartbeats", () => {
    for (const timer of state.requested.values()) clearTimeout(timer);
    state.stop.abort();
  });
  return state;
});

function sessionOf(
  { config: { current } }: Host,
  { sessionKey, agentId }: Wake,
): { agentId: string; sessionKey: string } {
  return locateSession(current, sessionKey ?? heartbeatSettings(current, agentId).session, agentId);
}

/** Has a heartbeat run soon. Requests that come before it starts share it. */
export function requestHeartbeat(host: Host, wake: Wake & { coalesceMs?: number }): void {
  const { requested, beats } = stateOf(host);
  const { sessionKey } = sessionOf(host, wake);
  if (requested.has(sessionKey)) return;
  const start = async (): Promise<void> => {
    await beats.enqueue(sessionKey, () => requested.delete(sessionKey));
    await runHeartbeat(host, { ...wake, sessionKey });
  };
  requested.set(sessionKey, setTimeout(start, wake.coalesceMs ?? COALESCE_MS));
}

export async function runHeartbeat(host: Host, wake: Wake): Promise<BeatResult> {
  try {
    const session = sessionOf(host, wake);
    const { beats } = stateOf(host);
    if (wake.isScheduled && beats.isBusy(session.sessionKey))
      return { status: "skipped", reason: "requests-in-flight" };
    return await beats.enqueue(session.sessionKey, () => beat(host, { ...wake, ...session }));
  } catch (error) {
    host.log.logger("heartbeat").error(`A heartbeat failed: ${messageOf(error)}`);
    return { status: "failed", reason: messageOf(error) };
  }
}

async function beat(host: Host, wake: Wake & { agentId: string; sessionKey: string }): Promise<BeatResult> {
  const { agentId, sessionKey, isScheduled, grant } = wake;
  const startedAt = Date.now();
  const settings = heartbeatSettings(host.config.current, agentId);
  if (isScheduled && !isActive(settings.activeHours)) return { status: "skipped", reason: "quiet-hours" };

  const last = (await host.sessions.find(sessionKey))?.settings.conversation;

  // The checklist is the operator's, so a wake in someone else's session leaves it out.
  const isHome = sessionKey === sessionOf(host, { agentId }).sessionKey;
  const isOwner = last ? last.chatType === "direct" && isApprover(host.config.current, last) : isHome;
  const caller: Caller = {
    origin: "model",
    agentId,
    sessionKey,
    isOwner,
    conversation: last,
    trigger: "heartbeat",
    grant,
  };
  const checklist = isHome ? readChecklist(host, agentId) : undefined;
  const added = await fire(host, "heartbeatPromptContribution", { sessionKey, agentId }, caller);
  const own = isHome ? settings.prompt : undefined;
  const hasWork =
    own || checklist || added?.prependContext || added?.appendContext || (await hasSystemEvents(host, sessionKey));
  if (isScheduled && !hasWork) return { status: "skipped", reason: "nothing-to-do" };

  const target = wake.target ?? (isHome ? settings.target : "last");
  const conversation = target === "last" || target === "none" ? last : placeOn(target, settings, last);
  const prompt = [added?.prependContext, own ?? USUAL_PROMPT, checklist, added?.appendContext]
    .filter(Boolean)
    .join("\n\n");
  const { text, mediaUrls } = await runTurn(host, {
    caller,
    prompt,
    model: settings.model,
    signal: stateOf(host).stop.signal,
  });
  const remark = text.trim().replace(AT_AN_EDGE, "").trim();
  const isQuiet = remark !== text.trim() && remark.length <= LONGEST_REMARK;
  const isBlocked = settings.directPolicy === "block" && conversation?.chatType !== "group";
  if (!isQuiet && !isBlocked && target !== "none")
    await speakUp(host, caller, conversation, { text: remark, mediaUrls });
  return { status: "ran", durationMs: Date.now() - startedAt };
}

function placeOn(channel: string, { to, accountId = "default" }: Settings, last?: Conversation): Conversation {
  if (to) return { channel, accountId, chatId: to, chatType: "direct" };
  if (last?.channel === channel) return last;
  throw new Problem("NOT_CONFIGURED", `The heartbeat has no chat on ${channel} to write to`, {
    fix: "Set heartbeat.to.",
  });
}

/** `HEARTBEAT.md`, unless it holds only headings, comments and empty list items. */
function readChecklist(host: Host, agentId: string): string | undefined {
  const file = path.join(workspaceDirOf(host.paths, host.config.current, agentId), "HEARTBEAT.md");
  const text = (readText(file) ?? "").trim();
  return /[\p{L}\p{N}]/u.test(text.replaceAll(/<!--.*?(?:-->|(?!.))|^#[^\n]*/gms, ""))
    ? `The checklist, from HEARTBEAT.md:\n${text}`
    : undefined;
}

function isActive(hours: Settings["activeHours"]): boolean {
  if (!hours) return true;
  const { start, end, timezone } = hours;
  const timeZone = timezone === "local" || timezone === "user" ? undefined : timezone;
  const now = new Date().toLocaleTimeString("en-GB", {
    timeZone,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  return start <= end ? now >= start && now < end : now >= start || now < end;
}
