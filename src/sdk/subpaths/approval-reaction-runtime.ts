export { createApprovalReactionTargetStore } from "../approvals/prompts.ts";
