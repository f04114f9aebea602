export { jsonResult, textResult } from "../tools/params.ts";
