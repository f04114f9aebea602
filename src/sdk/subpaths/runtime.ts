export type { RuntimeEnv } from "../channels/contract.ts";
export { waitForAbortSignal } from "../values/waiting.ts";
