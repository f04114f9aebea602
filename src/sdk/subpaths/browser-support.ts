export { jsonResult } from "../tools/params.ts";
