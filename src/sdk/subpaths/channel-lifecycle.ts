export * from "../channels/activity.ts";
export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
export { deliverFinalizableDraftPreview } from "../drafts/finalize.ts";
export * from "../drafts/stream.ts";
export { keepHttpServerTaskAlive } from "../webhooks/guards.ts";
