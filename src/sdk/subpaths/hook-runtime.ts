export { createInternalHookEvent, triggerInternalHook } from "../channels/hook-runner.ts";
export {
  buildCanonicalSentMessageHookContext,
  buildCanonicalSentMessageHookContext as toInternalMessageSentContext,
  fireAndForgetHook,
  toPluginMessageContext,
  toPluginMessageSentEvent,
} from "../host/events.ts";
