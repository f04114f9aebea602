import type { Conversation } from "../../core/caller.ts";
import { messageOf } from "../../core/errors.ts";
import { fire } from "../../core/hooks.ts";
import type { Host } from "../../host/host.ts";
import { readinessOf } from "../../host/readiness.ts";
import { enqueueSystemEvent } from "../system-events.ts";
import { runTurn } from "../turn.ts";
import { speakUp } from "../unprompted.ts";
import { type OwedReport, owedReports } from "./owed.ts";
import { type Outcome, type Run, subagentsOf } from "./runs.ts";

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
  { runId, sessionKey, parent }: Pick<Run, "runId" | "sessionKey" | "parent">,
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

/**
 * Has `pass` pass the outcome on when the run ends, and resolves at once. Until then the report is stored as owed, so
 * that a gateway which stops first leaves a trace of it.
 */
export async function oweReport(host: Host, run: Run, pass: (outcome: Outcome) => Promise<void>): Promise<void> {
  const { runId, label, sessionKey, parent } = run;
  await owedReports(host).set(runId, { label, sessionKey, parent, gatewayId: host.cluster.id });
  run.done
    .then(async (outcome) => {
      if (run.isAbandoned) return;
      await owedReports(host).take(runId);
      if (outcome.status !== "killed") await pass(outcome);
    })
    .catch((error: unknown) => logLoss(host, run, error));
}

/** Hands a report to the parent's session, which then tells its chat. */
export async function reportBack(host: Host, run: Run, outcome: Outcome): Promise<void> {
  await enqueueSystemEvent(host, run.parent.sessionKey, reportOf(run, outcome));
  const caller = { ...run.parent, runId: undefined };
  // Without tools, a report cannot set off another subagent, and that one another.
  const { text } = await runTurn(host, { caller, prompt: RELAY, model: caller.model, noTools: true });
  await speakUp(host, caller, await deliveryTargetOf(host, run), { text, mediaUrls: outcome.mediaUrls });
}

/** Tells the sessions and chats whose subagents ended with a gateway. They are not run again: their tools may have acted. */
export async function reportLostRuns(host: Host, owed: Map<string, OwedReport>): Promise<void> {
  await readinessOf(host).pending;
  for (const [runId, report] of owed) {
    const isAlive = subagentsOf(host).find(runId) || (await host.cluster.isPeer(report.gatewayId));
    if (isAlive || !(await owedReports(host).take(runId))) continue;
    const text = `The subagent "${report.label}" did not finish, because the gateway stopped. Ask again if you still need it.`;
    try {
      await enqueueSystemEvent(host, report.parent.sessionKey, `${text} What it did is in ${report.sessionKey}.`);
      await speakUp(host, report.parent, await deliveryTargetOf(host, { ...report, runId }), { text });
    } catch (error) {
      logLoss(host, report, error);
    }
  }
}

function logLoss({ log }: Host, { label }: Pick<Run, "label">, error: unknown): void {
  log.logger("subagents").error(`The report of "${label}" was not passed on: ${messageOf(error)}`);
}
