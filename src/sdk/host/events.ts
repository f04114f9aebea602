import { messageOf } from "../../core/errors.ts";
import type { Undo } from "../../core/scope.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { logWarn } from "./logging.ts";

export interface DiagnosticEventPayload extends Fields {
  type: "model.usage";
  seq: number;
  ts: number;
}

/** Hears of each answer of a model, with its tokens and cost. The gateway has no other diagnostic events. */
export function onDiagnosticEvent(listener: (event: DiagnosticEventPayload) => void): Undo {
  let seq = 0;
  return currentLink().add("hook", {
    name: "llmOutput",
    label: "onDiagnosticEvent",
    handle(event, { sessionKey, conversation }) {
      const { provider, model, sessionId, usage, lastAssistant } = event as Fields;
      const costUsd = valueAt(lastAssistant, ["usage", "cost", "total"]);
      const place = { sessionKey, sessionId, channel: conversation?.channel };
      listener({ type: "model.usage", seq: ++seq, ts: Date.now(), ...place, provider, model, usage, costUsd });
    },
  });
}

/**
 * Channels ask for this to run the sending hooks on what they deliver, and skip that when there is none. Here every
 * reply has been through those hooks before a channel sees it, and a runner would make them run twice.
 */
export const getGlobalHookRunner = (): null => null;

export function fireAndForgetHook(work: Promise<unknown>, label: string, log: (text: string) => void = logWarn): void {
  work.catch((error: unknown) => log(`${label}: ${messageOf(error)}`));
}

export const buildCanonicalSentMessageHookContext = (sent: Fields): Fields => ({
  ...sent,
  conversationId: sent.conversationId ?? sent.to,
});

export const toPluginMessageContext = ({ channelId, accountId, conversationId }: Fields): Fields => ({
  channelId,
  accountId,
  conversationId,
});

export const toPluginMessageSentEvent = ({ to, content, success, error }: Fields): Fields => ({
  to,
  content,
  success,
  error,
});

/** OpenClaw can take back a plugin's right to read a channel in the middle of a call. Here no such check is under way. */
export const captureChannelReadAuthority = (): undefined => undefined;
