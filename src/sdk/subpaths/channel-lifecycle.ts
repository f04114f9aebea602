export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
export { keepHttpServerTaskAlive } from "../webhooks/guards.ts";
