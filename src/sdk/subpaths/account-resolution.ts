export type { OpenClawConfig } from "../entry/types.ts";
export * from "./account-core.ts";
