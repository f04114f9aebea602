import type { Caller } from "../core/caller.ts";
import type { ApprovalDecision, ApprovalDemand } from "../core/hook-events.ts";
import type { Fields } from "../core/values.ts";

export interface ApprovalQuestion {
  demand: ApprovalDemand;
  /** The plugin whose guard or tool makes the demand. */
  askedBy?: string;
  /** Exactly what will run if the answer is yes. */
  action: { tool: string; params: Fields };
  caller: Caller;
  signal: AbortSignal;
}

/** Puts a question to a person and waits for the answer. Only the gateway's own is ever asked. */
export interface Approver {
  ask(question: ApprovalQuestion): Promise<ApprovalDecision>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    approver: Approver;
  }
}
