import type { Conversation } from "../../core/caller.ts";
import { messageOf } from "../../core/errors.ts";
import { fire } from "../../core/hooks.ts";
import type { Host } from "../../host/host.ts";
import { enqueueSystemEvent } from "../system-events.ts";
import { runTurn } from "../turn.ts";
import { speakUp } from "../unprompted.ts";
import type { Outcome, Run } from "./runs.ts";

const LONGEST_REPORT = 50_000;
const RELAY = "Tell the user what the subagent came to, in your own words. If they need not know, answer NO_REPLY.";

export function reportOf({ label }: Run, { status, text, error }: Outcome): string {
  if (status !== "ok") return `The subagent "${label}" did not finish: ${error}`;
  const cut = (text?.length ?? 0) > LONGEST_REPORT ? "\n[The rest is cut off.]" : "";
  return `The subagent "${label}" reports:\n${text?.slice(0, LONGEST_REPORT)}${cut}`;
}

/** The parent's chat, unless a plugin names another place. */
export async function deliveryTargetOf(
  host: Host,
  { runId, sessionKey, parent }: Run,
): Promise<Conversation | undefined> {
  const home = parent.conversation;
  const requesterOrigin = home && {
    channel: home.channel,
    accountId: home.accountId,
    to: home.chatId,
    threadId: home.threadId,
  };
  const event = {
    childSessionKey: sessionKey,
    childRunId: runId,
    requesterSessionKey: parent.sessionKey,
    requesterOrigin,
  };
  const verdict = await fire(
    host,
    "subagentDeliveryTarget",
    { ...event, spawnMode: "run", expectsCompletionMessage: true },
    parent,
  );
  if (!verdict?.origin) return home;
  const {
    channel = home?.channel,
    accountId = home?.accountId ?? "default",
    to = home?.chatId,
    threadId,
  } = verdict.origin;
  if (!channel || !to) return home;
  const place = { channel: String(channel), accountId: String(accountId), chatId: String(to) };
  return {
    ...place,
    chatType: home?.chatType ?? "direct",
    threadId: threadId === undefined ? undefined : String(threadId),
  };
}

/** When the run ends, hands its report to the parent's session, which then tells its chat. */
export async function reportBack(host: Host, run: Run): Promise<void> {
  const outcome = await run.done;
  if (outcome.status === "killed") return;
  try {
    await enqueueSystemEvent(host, run.parent.sessionKey, reportOf(run, outcome));
    const caller = { ...run.parent, runId: undefined };
    // Without tools, a report cannot set off another subagent, and that one another.
    const { text } = await runTurn(host, { caller, prompt: RELAY, model: caller.model, noTools: true });
    await speakUp(host, caller, await deliveryTargetOf(host, run), { text, mediaUrls: outcome.mediaUrls });
  } catch (error) {
    host.log.logger("subagents").error(`The report of "${run.label}" was not passed on: ${messageOf(error)}`);
  }
}
