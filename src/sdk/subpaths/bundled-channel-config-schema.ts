export { ContextVisibilityModeSchema, ToolPolicySchema } from "../accounts/zod-schemas.ts";
export * from "./channel-config-primitives.ts";
