export { extractToolSend } from "../tools/actions.ts";
