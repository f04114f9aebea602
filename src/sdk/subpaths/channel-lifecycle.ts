export * from "../channels/activity.ts";
export * from "../channels/drafts.ts";
export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
export { keepHttpServerTaskAlive } from "../webhooks/guards.ts";
