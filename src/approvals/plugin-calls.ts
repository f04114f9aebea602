import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { ApprovalDecision } from "../core/hook-events.ts";
import { type CommandPlace, type CommandVerdict, judgeCommand as judge } from "../exec/policy.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { mayApprove, nameOf } from "./approvers.ts";
import { deskOf, notPending, type Question } from "./desk.ts";
import type { Approval } from "./store.ts";

const WEEK_MS = 7 * 24 * 60 * 60_000;

export interface ApprovalRequest {
  title: string;
  description: string;
  /** On whose behalf the action would run. Their chat is told of the request. */
  caller: Caller;
  approvers?: Approval["approvers"];
}

export type TakenApproval =
  | { status: "approved" | "denied"; payload: unknown; caller: Caller; answeredBy: string }
  | { status: "pending" | "unknown" };

function questionOf({ scope }: Asker, { title, description, caller, approvers }: ApprovalRequest): Question {
  return { plugin: scope.id, title, description, caller, approvers, answers: ["allow-once", "deny"] };
}

export function ask(
  asker: Asker,
  request: ApprovalRequest & { signal?: AbortSignal; timeoutMs?: number },
): Promise<ApprovalDecision> {
  return deskOf(asker.host).ask(questionOf(asker, request), request.signal, request.timeoutMs);
}

export function store(
  asker: Asker,
  request: ApprovalRequest & { payload: unknown; ttlMs?: number },
): Promise<Approval> {
  return deskOf(asker.host).leave(questionOf(asker, request), request.payload, request.ttlMs ?? WEEK_MS);
}

export async function list({ host, scope }: Asker): Promise<Approval[]> {
  return (await deskOf(host).store.pending()).filter(({ plugin }) => plugin === scope.id);
}

/** A plugin could misreport `by`, but only for its own requests, whose action is its own code anyway. */
export async function answer(
  { host, scope }: Asker,
  id: string,
  given: "allow-once" | "deny",
  by: Caller,
): Promise<void> {
  const approval = await deskOf(host).requirePending(id);
  if (approval.plugin !== scope.id) throw notPending(id);
  const isCancelling = given === "deny" && by.sessionKey === approval.caller.sessionKey;
  if (!mayApprove(by) && !isCancelling) {
    throw new Problem("REFUSED", `Only the operator or a listed approver may answer request ${id}`, {
      fix: `They can send "/approve ${id}" or run "pulseclaw approvals approve ${id}".`,
    });
  }
  await deskOf(host).answer(approval, given, nameOf(by));
}

export async function take({ host, scope }: Asker, id: string): Promise<TakenApproval> {
  const { store: requests } = deskOf(host);
  const taken = await requests.take(id, scope.id);
  if (!taken) return { status: (await requests.findPending(id))?.plugin === scope.id ? "pending" : "unknown" };
  const status = taken.answer === "deny" ? "denied" : "approved";
  return { status, payload: taken.payload, caller: taken.approval.caller, answeredBy: taken.answeredBy };
}

export async function judgeCommand(
  { host }: Asker,
  command: string | string[],
  place: CommandPlace,
): Promise<CommandVerdict> {
  return judge(host.config.current, command, place);
}
