export { validateJsonSchemaValue } from "../entry/config-schema.ts";
