// Each vendor has a way of its own to switch a model's thinking.

import { type Fields, isRecord, listOf, valueAt } from "../../core/values.ts";
import { asNonArrayRecord, parseBooleanValue } from "../values/records.ts";
import { createPayloadPatchStreamWrapper, plainStream, type StreamCall } from "./streams.ts";
import type { ProviderRuntimeModel, StreamFn, StreamOptions } from "./types.ts";

type ThinkingSwitch = "enabled" | "disabled";

const EFFORT_NAMES: Record<string, string> = { adaptive: "medium", max: "xhigh", ultra: "xhigh" };

const pastAnswersIn = (payload: Fields): Fields[] =>
  listOf(payload.messages)
    .filter(isRecord)
    .filter(({ role }) => role === "assistant");

export function isOpenAICompatibleThinkingEnabled(asked: { thinkingLevel?: string; options?: StreamOptions }): boolean {
  const level = asked.options?.reasoningEffort ?? asked.options?.reasoning ?? asked.thinkingLevel;
  return !/^\s*(off|none)\s*$/i.test(String(level));
}

/** Routers take `reasoning.effort` in place of `reasoning_effort`. An effort or a budget that is there already stays. */
export function normalizeOpenAICompatibleReasoningPayload(payload: Fields, level?: string): void {
  delete payload.reasoning_effort;
  const given = payload.reasoning || {};
  if (!level || level === "off" || !isRecord(given) || "effort" in given || "max_tokens" in given) return;
  payload.reasoning = { ...given, effort: EFFORT_NAMES[level] ?? level };
}

/** For OpenRouter, Kilo Code and routers like them. */
export const createOpenRouterWrapper = (inner: StreamFn | undefined, level?: string): StreamFn =>
  createPayloadPatchStreamWrapper(inner, ({ payload }) => normalizeOpenAICompatibleReasoningPayload(payload, level));

export const isProxyReasoningUnsupported = (modelId: string): boolean => /^\s*x-ai\//i.test(modelId);

/** With thinking off, sends the model's own word for that, or no effort at all. */
export function createOpenAICompatibleCompletionsThinkingOffWrapper(inner?: StreamFn, level?: string): StreamFn {
  const shouldPatch = ({ model, options }: StreamCall): boolean =>
    model.api === "openai-completions" && (options?.reasoning ?? level) === "off";
  const patch = ({ payload, model }: StreamCall & { payload: Fields }): void => {
    if ("reasoning_effort" in payload) payload.reasoning_effort = model.thinkingLevelMap?.off ?? undefined;
  };
  return createPayloadPatchStreamWrapper(inner, patch, { shouldPatch });
}

export function setQwenChatTemplateThinking(payload: Fields, enabled: boolean): void {
  const given = asNonArrayRecord(payload.chat_template_kwargs);
  payload.chat_template_kwargs = { preserve_thinking: true, ...given, enable_thinking: enabled };
}

/** DeepSeek switches thinking by a field of its own, and then wants `reasoning_content` on every past answer. */
export function createDeepSeekV4OpenAICompatibleThinkingWrapper(wrapper: {
  baseStreamFn?: StreamFn;
  thinkingLevel?: string;
  shouldPatchModel(model: ProviderRuntimeModel): boolean;
  resolveReasoningEffort?(level?: string): string;
}): StreamFn | undefined {
  const usualEffort = (level?: string): string => (level === "xhigh" || level === "max" ? "max" : "high");
  const { baseStreamFn: inner, resolveReasoningEffort = usualEffort } = wrapper;
  const patch = ({ payload, options }: StreamCall & { payload: Fields }): void => {
    const level = options?.reasoning ?? wrapper.thinkingLevel;
    const effort = level === "off" ? undefined : resolveReasoningEffort(level);
    payload.thinking = { type: effort ? "enabled" : "disabled" };
    payload.reasoning_effort = effort;
    for (const answer of pastAnswersIn(payload)) answer.reasoning_content = effort && (answer.reasoning_content ?? "");
  };
  const shouldPatch = ({ model }: StreamCall): boolean => wrapper.shouldPatchModel(model);
  return inner && createPayloadPatchStreamWrapper(inner, patch, { shouldPatch });
}

/** What the model's `params.thinking` says, or else whether there is a level to think at. */
export function resolveMoonshotThinkingType(asked: {
  configuredThinking?: unknown;
  thinkingLevel?: string;
}): ThinkingSwitch | undefined {
  const { configuredThinking: configured, thinkingLevel } = asked;
  const words = { truthy: ["enabled", "enable", "on", "true"], falsy: ["disabled", "disable", "off", "false"] };
  const isOn =
    parseBooleanValue(valueAt(configured, ["type"]) ?? configured, words) ??
    (thinkingLevel ? thinkingLevel !== "off" : undefined);
  return isOn === undefined ? undefined : isOn ? "enabled" : "disabled";
}

/** While it thinks, Moonshot cannot be made to call a tool, and wants `reasoning_content` beside each past call. */
export function createMoonshotThinkingWrapper(inner?: StreamFn, wanted?: ThinkingSwitch, keep?: string): StreamFn {
  return createPayloadPatchStreamWrapper(inner, ({ payload }) => {
    if (wanted) payload.thinking = { type: wanted, ...(wanted === "enabled" && keep && { keep }) };
    if (valueAt(payload, ["thinking", "type"]) !== "enabled") return;
    if (["tool", "function"].includes(String(valueAt(payload, ["tool_choice", "type"])))) {
      payload.thinking = { type: "disabled" };
      return;
    }
    if (payload.tool_choice === "required") payload.tool_choice = "auto";
    for (const answer of pastAnswersIn(payload)) {
      if (listOf(answer.tool_calls).length > 0) answer.reasoning_content ??= "";
    }
  });
}

/** Has a Gemini model think at this level. The protocol knows which models take a level and which a budget. */
export function createGoogleThinkingPayloadWrapper(inner: StreamFn = plainStream, level?: string): StreamFn {
  return (model, context, options) =>
    inner(model, context, level && model.api === "google-generative-ai" ? { ...options, reasoning: level } : options);
}

function isBegunAnswer(message: unknown): boolean {
  if (!isRecord(message) || message.role !== "assistant" || listOf(message.tool_calls).length > 0) return false;
  return !listOf(message.content).some((part) => ["tool_use", "toolCall"].includes(String(valueAt(part, ["type"]))));
}

/** Claude does not go on from a begun answer while it thinks. Says how many it took off the end. */
export function stripTrailingAnthropicAssistantPrefillWhenThinking({ thinking, messages }: Fields): number {
  if (!isRecord(thinking) || thinking.type === "disabled" || !Array.isArray(messages)) return 0;
  return messages.splice(messages.findLastIndex((message) => !isBegunAnswer(message)) + 1).length;
}

export function createAnthropicThinkingPrefillPayloadWrapper(
  inner?: StreamFn,
  onStripped?: (count: number) => void,
  options?: { shouldPatch?(call: StreamCall): boolean },
): StreamFn {
  const patch = ({ payload }: { payload: Fields }): void => {
    const count = stripTrailingAnthropicAssistantPrefillWhenThinking(payload);
    if (count > 0) onStripped?.(count);
  };
  return createPayloadPatchStreamWrapper(inner, patch, options);
}
