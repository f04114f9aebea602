export { readBooleanParam } from "../tools/params.ts";
