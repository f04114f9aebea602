import { messageOf } from "../../core/errors.ts";
import { HOOK_TIMEOUT_MS } from "../../core/hook-rules.ts";
import { currentScope, type Undo } from "../../core/scope.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { logWarn } from "./logging.ts";

export interface DiagnosticEventPayload extends Fields {
  type: string;
  seq: number;
  ts: number;
}

type Unstamped = Fields & { type: string };

const listeners = new Set<(event: Unstamped) => void>();

/** Hears of each answer of a model, as `model.usage`, and of the events that plugins in this process emit. */
export function onDiagnosticEvent(listener: (event: DiagnosticEventPayload) => void): Undo {
  const [link, scope] = [currentLink(), currentScope()];
  let seq = 0;
  const tell = (event: Unstamped): void => listener({ ...event, seq: ++seq, ts: Date.now() });
  const unhook = link.add("hook", {
    name: "llmOutput",
    label: "onDiagnosticEvent",
    handle(event, { sessionKey, conversation }) {
      const { provider, model, sessionId, usage, lastAssistant } = event as Fields;
      const costUsd = valueAt(lastAssistant, ["usage", "cost", "total"]);
      tell({
        type: "model.usage",
        sessionKey,
        sessionId,
        channel: conversation?.channel,
        provider,
        model,
        usage,
        costUsd,
      });
    },
  });
  // A listener runs as its own plugin, so that its failure is not the emitter's.
  const relay = (event: Unstamped): void =>
    void scope?.call("a diagnostic listener", HOOK_TIMEOUT_MS, () => tell(event)).catch(link.log.error);
  listeners.add(relay);
  const stop = (): void => {
    listeners.delete(relay);
    unhook();
  };
  scope?.onClose("diagnostic listener", stop);
  return stop;
}

export function emitDiagnosticEvent(event: Unstamped): void {
  for (const relay of listeners) relay(event);
}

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
