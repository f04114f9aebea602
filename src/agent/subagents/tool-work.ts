import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { allowedModelRef } from "../../models/allowed.ts";
import { type ToolCall, type ToolResult, textResult } from "../../tools/tool.ts";
import { oweReport, reportBack, reportOf } from "./report.ts";
import { type Errand, subagentsOf } from "./runs.ts";
import { subagentSettings } from "./settings.ts";

type SpawnParams = Pick<Errand, "task" | "label" | "agentId" | "model"> & {
  wait?: boolean;
  runTimeoutSeconds?: number;
};

export async function spawn(host: Host, params: Fields, { caller, signal }: ToolCall): Promise<ToolResult> {
  const { task, label, model, agentId = caller.agentId, wait, runTimeoutSeconds = 0 } = params as SpawnParams;
  const allowed = [caller.agentId, ...subagentSettings(host.config.current, caller.agentId).allowAgents];
  if (!allowed.some((id) => id === "*" || id.toLowerCase() === agentId.toLowerCase())) {
    throw new Problem("REFUSED", `Agent "${caller.agentId}" may not hand work to "${agentId}"`, {
      fix: "The operator can list it in subagents.allowAgents.",
    });
  }
  const run = await subagentsOf(host).spawn({
    task,
    label,
    model: model ? await allowedModelRef(host, model, agentId) : undefined,
    agentId,
    parent: caller,
    timeoutMs: runTimeoutSeconds * 1000,
  });
  const details = { runId: run.runId, childSessionKey: run.sessionKey };
  // A subagent's own session ends with its turn, so nothing could wake it for a later report.
  if (!wait && caller.trigger !== "subagent") {
    await oweReport(host, run, (outcome) => reportBack(host, run, outcome));
    return textResult(`Started as run ${run.runId}. Its report will come by itself, so do not poll.`, {
      ...details,
      status: "accepted",
    });
  }
  signal.addEventListener("abort", () => subagentsOf(host).kill(run), { once: true });
  const outcome = await run.done;
  return { ...textResult(reportOf(run, outcome), { ...details, ...outcome }), isError: outcome.status !== "ok" };
}

/** Lists the caller's own subagents, or stops some. */
export function manage(host: Host, sessionKey: string, { action, target }: Fields): string {
  const children = subagentsOf(host).childrenOf(sessionKey);
  if (action !== "kill") {
    return (
      children.map(({ runId, label, outcome }) => `${runId} ${outcome?.status ?? "running"}: ${label}`).join("\n") ||
      "No subagents."
    );
  }
  const doomed = subagentsOf(host).killChildren(sessionKey, ({ runId, label }) =>
    ["all", runId, label].includes(target as string),
  );
  return doomed.length > 0
    ? `Stopped: ${doomed.map(({ label }) => label).join(", ")}`
    : "No running subagent has that id or label.";
}
