export { buildExecApprovalPresentation } from "../approvals/display.ts";
export { parseExecApprovalCommandText } from "../approvals/prompts.ts";
