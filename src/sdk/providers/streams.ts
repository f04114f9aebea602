import { type Fields, isRecord, listOf } from "../../core/values.ts";
import type { AnswerStream, ProviderRuntimeModel, StreamContext, StreamFn, StreamOptions } from "./types.ts";

/** Calls `inner`, and lets `patch` change the request's body before any outer wrapper sees it. */
export function streamWithPayloadPatch(
  inner: StreamFn,
  model: ProviderRuntimeModel,
  context: StreamContext | undefined,
  options: StreamOptions | undefined,
  patch: (payload: Fields) => void,
): AnswerStream | Promise<AnswerStream> {
  const onPayload = (payload: Fields): unknown => {
    patch(payload);
    return options?.onPayload?.(payload, model);
  };
  return inner(model, context, { ...options, onPayload });
}

/** DeepSeek switches thinking by a field of its own, and then wants `reasoning_content` on every past answer. */
function setDeepSeekThinking(payload: Fields, effort: string | undefined): void {
  payload.thinking = { type: effort ? "enabled" : "disabled" };
  payload.reasoning_effort = effort;
  for (const message of listOf(payload.messages).filter(isRecord)) {
    if (message.role === "assistant") message.reasoning_content = effort && (message.reasoning_content ?? "");
  }
}

export function createDeepSeekV4OpenAICompatibleThinkingWrapper(wrapper: {
  baseStreamFn?: StreamFn;
  thinkingLevel?: string;
  shouldPatchModel(model: ProviderRuntimeModel): boolean;
  resolveReasoningEffort?(level?: string): string;
}): StreamFn | undefined {
  const usualEffort = (level?: string): string => (level === "xhigh" || level === "max" ? "max" : "high");
  const { baseStreamFn: inner, resolveReasoningEffort = usualEffort } = wrapper;
  if (!inner) return undefined;
  return (model, context, options) => {
    if (!wrapper.shouldPatchModel(model)) return inner(model, context, options);
    const level = options?.reasoning ?? wrapper.thinkingLevel;
    const effort = level === "off" ? undefined : resolveReasoningEffort(level);
    return streamWithPayloadPatch(inner, model, context, options, (payload) => setDeepSeekThinking(payload, effort));
  };
}

/** Wraps `inner` in each wrapper in turn, so that the last one is the outermost. */
export function composeProviderStreamWrappers(
  inner: StreamFn | undefined,
  ...wrappers: (((wrapped: StreamFn | undefined) => StreamFn | undefined) | false | null | undefined)[]
): StreamFn | undefined {
  let stream = inner;
  for (const wrap of wrappers) if (wrap) stream = wrap(stream);
  return stream;
}
