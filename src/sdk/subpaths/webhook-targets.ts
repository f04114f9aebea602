export { rejectNonPostWebhookRequest } from "../webhooks/guards.ts";
export {
  canonicalizeWebhookRouteKey,
  normalizeWebhookPath,
  registerPluginHttpRoute,
  registerWebhookTarget,
  registerWebhookTargetWithPluginRoute,
  resolveSingleWebhookTarget,
  resolveSingleWebhookTargetAsync,
  resolveWebhookPath,
  resolveWebhookTargets,
  resolveWebhookTargetWithAuthOrReject,
  resolveWebhookTargetWithAuthOrRejectSync,
  withResolvedWebhookRequestPipeline,
} from "../webhooks/targets.ts";
