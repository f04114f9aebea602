export { sanitizeForPlainText } from "../text/visible.ts";
