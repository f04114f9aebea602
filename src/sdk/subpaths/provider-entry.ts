export { createProviderApiKeyAuthMethod } from "../providers/auth.ts";
export * from "../providers/entry.ts";
export type * from "../providers/types.ts";
