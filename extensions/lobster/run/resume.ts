import { answerApproval, takeApproval } from "openclaw/plugin-sdk/approvals";
import { type Caller, describeViolation, findViolation, isProblem, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { requireJson } from "../language/json.ts";
import { type Envelope, success } from "./envelope.ts";
import { conclude, proceed, runsAwaitingInput } from "./proceed.ts";
import type { Limits, Run } from "./run.ts";
import { trust } from "./trust.ts";

export interface ResumeRequest extends Partial<Limits> {
  token: string;
  approve?: boolean;
  responseJson?: string;
}

const usedUp = (token: string): Problem =>
  new Problem(
    "NOT_FOUND",
    `No run is waiting for the token "${token}": it was already used, has expired or never existed`,
    {
      fix: "`pulseclaw workflows list` shows how recent runs ended.",
    },
  );

function withLimits(
  run: Run,
  { timeoutMs = run.timeoutMs, maxStdoutBytes = run.maxStdoutBytes }: Partial<Limits>,
): Run {
  return { ...run, timeoutMs, maxStdoutBytes };
}

/** Answers a halted run for `caller`. The run goes on under the policy of whoever started it. */
export async function resumeRun(request: ResumeRequest, caller: Caller, signal?: AbortSignal): Promise<Envelope> {
  const { token, approve, responseJson } = request;
  const waiting = await runsAwaitingInput().get(token);
  if (waiting) {
    if (caller.origin !== "operator" && caller.sessionKey !== waiting.run.caller.sessionKey) throw usedUp(token);
    const isCancelled = approve === false;
    if (!isCancelled && responseJson === undefined) throw new Problem("BAD_INPUT", "This run waits for responseJson.");
    const response = isCancelled ? undefined : requireJson(responseJson ?? "", "responseJson");
    const violation = !isCancelled && findViolation(waiting.schema, response);
    if (violation) throw new Problem("BAD_INPUT", `The response does not fit: ${describeViolation(violation, "it")}.`);
    if (!(await runsAwaitingInput().take(token))) throw usedUp(token);
    const run = withLimits(waiting.run, request);
    return isCancelled ? conclude(run, success("cancelled")) : proceed(run, signal, { response });
  }

  if (approve === undefined) throw new Problem("BAD_INPUT", 'To resume a run, set "approve" to true or false.');
  await answerApproval(token, approve ? "allow-once" : "deny", caller).catch((error: unknown) => {
    if (!isProblem(error, "NOT_FOUND")) throw error;
    // It may have been answered while no gateway had this plugin loaded. The operator can still see it through.
    if (caller.origin !== "operator") throw usedUp(token);
  });
  const envelope = await resumeAnswered(token, request, signal);
  if (!envelope) throw usedUp(token);
  return envelope;
}

/** Goes on with a run whose approval has its answer. Of several who try at once, one gets the run. */
export async function resumeAnswered(
  id: string,
  request: Omit<ResumeRequest, "token"> = {},
  signal?: AbortSignal,
): Promise<Envelope | undefined> {
  const taken = await takeApproval(id);
  if (!("payload" in taken)) return undefined;
  const run = withLimits(taken.payload as Run, request);
  if (taken.status === "denied" || request.approve === false) return conclude(run, success("cancelled"));
  if (!run.awaitsLeave) return proceed(run, signal, { approvedBy: taken.answeredBy });
  await trust(run);
  return proceed({ ...run, awaitsLeave: undefined }, signal, run.awaitsLeave.answer);
}
