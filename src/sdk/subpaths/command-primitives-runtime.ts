export { isAbortRequestText, isBtwRequestText } from "../text/visible.ts";
