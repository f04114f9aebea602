export { createNativeApprovalControlRegistry } from "../approvals/prompts.ts";
