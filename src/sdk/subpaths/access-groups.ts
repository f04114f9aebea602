export { parseAccessGroupAllowFromEntry } from "../access/allow-lists.ts";
