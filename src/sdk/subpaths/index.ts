// The old root of the SDK. The build loads each part when it is first read.

export { evaluateMatchedGroupAccessForPolicy, evaluateSenderGroupAccess } from "../access/group-policy.ts";
export type { ChannelConfigSchema } from "../accounts/config-schema.ts";
export { resolveChannelAccountConfigBasePath } from "../accounts/section.ts";
export type { ChannelStatusIssue } from "../accounts/status.ts";
export { MarkdownTableModeSchema } from "../accounts/zod-schemas.ts";
export { buildOpenAISpeechProvider } from "../capabilities/openai-speech.ts";
export { transcribeOpenAiCompatibleAudio } from "../capabilities/speech.ts";
export { describeImageWithModel } from "../capabilities/vision.ts";
export type * from "../channels/contract.ts";
export type { ReplyPayload } from "../channels/contract.ts";
export { dispatchReplyFromConfigWithSettledDispatcher } from "../channels/dispatcher.ts";
export { createChannelPairingController as createScopedPairingAccess } from "../channels/pairing.ts";
export type { OpenClawPluginConfigSchema } from "../entry/plugin-entry.ts";
export { createPluginRuntimeStore } from "../entry/runtime-store.ts";
export type * from "../entry/types.ts";
export type { OpenClawConfig as OpenClawSchemaType } from "../entry/types.ts";
export type { DiagnosticEventPayload } from "../host/events.ts";
export { registerContextEngine } from "../host/gateway.ts";
export { dispatchInboundReplyWithBase } from "../ingress/turns.ts";
export type {
  ProviderAuthContext,
  ProviderAuthResult,
  ProviderRuntimeModel,
  WizardPrompter,
} from "../providers/types.ts";
export type { SecretInput, SecretRef } from "../secrets/input.ts";
export * from "./account-resolution.ts";
export * from "./allow-from.ts";
export * from "./boolean-param.ts";
export * from "./channel-config-helpers.ts";
export * from "./channel-config-schema.ts";
export * from "./channel-feedback.ts";
export * from "./channel-inbound.ts";
export * from "./channel-message.ts";
export * from "./channel-pairing.ts";
export * from "./channel-policy.ts";
export * from "./channel-reply-pipeline.ts";
export * from "./channel-send-result.ts";
export * from "./channel-status.ts";
export * from "./channel-targets.ts";
export * from "./command-auth.ts";
export * from "./config-runtime.ts";
export * from "./conversation-runtime.ts";
export * from "./core.ts";
export * from "./directory-runtime.ts";
export * from "./inbound-envelope.ts";
export * from "./infra-runtime.ts";
export * from "./json-store.ts";
export * from "./media-runtime.ts";
export * from "./persistent-dedupe.ts";
export * from "./reply-history.ts";
export * from "./reply-payload.ts";
export * from "./reply-runtime.ts";
export * from "./request-url.ts";
export * from "./routing.ts";
export * from "./run-command.ts";
export * from "./runtime.ts";
export * from "./secret-input.ts";
export * from "./setup.ts";
export * from "./ssrf-runtime.ts";
export * from "./status-helpers.ts";
export * from "./temp-path.ts";
export * from "./text-chunking.ts";
export * from "./text-runtime.ts";
export * from "./tool-send.ts";
export * from "./web-media.ts";
export * from "./webhook-ingress.ts";
