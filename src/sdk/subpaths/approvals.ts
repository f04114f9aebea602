export type { ApprovalRequest, TakenApproval } from "../../approvals/plugin-calls.ts";
export type { Approval } from "../../approvals/store.ts";
export type { Caller } from "../../core/caller.ts";
export * from "../approvals/approvals.ts";
