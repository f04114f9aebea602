export { normalizeWebhookPath, resolveWebhookPath } from "../webhooks/targets.ts";
