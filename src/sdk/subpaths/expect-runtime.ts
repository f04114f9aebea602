export { expectDefined } from "../values/records.ts";
