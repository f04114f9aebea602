export { formatApprovalDisplayPath } from "../approvals/display.ts";
export { createNativeApprovalControlRegistry } from "../approvals/prompts.ts";
