export { parseExecApprovalCommandText } from "../approvals/prompts.ts";
