import { type ErrorCode, isProblem, messageOf } from "openclaw/plugin-sdk/plugin-kit";
import type { Question } from "../stages/command.ts";
import type { StepReport } from "./run.ts";

type Request<Type> = Extract<Question, { type: Type }> & { resumeToken: string; approvalId?: string };

/** Lobster's answer to `run` and `resume`, with the run's id and its steps added. */
export type Envelope = { runId?: string; steps?: StepReport[] } & (
  | {
      ok: true;
      status: "ok" | "needs_approval" | "needs_input" | "cancelled";
      output: unknown[];
      requiresApproval: Request<"approval_request"> | null;
      requiresInput?: Request<"input_request">;
    }
  | { ok: false; error: { type: string; message: string } }
);

const ERROR_TYPES: Partial<Record<ErrorCode, string>> = {
  BAD_INPUT: "parse_error",
  LIMIT_EXCEEDED: "output_limit",
  REFUSED: "refused",
  TIMED_OUT: "timeout",
};

export function failure(error: unknown): Envelope {
  const type = (isProblem(error) && ERROR_TYPES[error.code]) || "runtime_error";
  return { ok: false, error: { type, message: messageOf(error) } };
}

export function success(status: "ok" | "cancelled", output: unknown[] = []): Extract<Envelope, { ok: true }> {
  return { ok: true, status, output, requiresApproval: null };
}
