import { type AssistantMessage, type ImagePart, type TextPart, textOf } from "../../core/messages.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import type { ModelRequest } from "../model.ts";
import { OPENAI_SAMPLING, samplingFields } from "../sampling.ts";
import { effortOf } from "../thinking.ts";
import type { Draft } from "./draft.ts";
import {
  bearer,
  dataUrlOf,
  declined,
  functionToolsOf,
  longCacheOf,
  maxTokensOf,
  type Protocol,
  slipped,
  unlessEmpty,
} from "./protocol.ts";
import { callsIn, imagesIn } from "./replay.ts";

/** Where servers put a model's reasoning. It goes back under the name that it came with. */
const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_text"] as const;

/** The reasons with which compatible servers end an answer that they could not finish. */
const BROKEN_OFF = /error|abort|insufficient_system_resource/;

interface CallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string | Fields };
  extra_content?: Fields;
}

type MessageDelta = Partial<Record<(typeof REASONING_FIELDS)[number] | "content" | "refusal", string | null>> & {
  tool_calls?: CallDelta[];
};

interface Chunk {
  choices?: { delta?: MessageDelta; message?: MessageDelta; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
    prompt_cache_hit_tokens?: number;
  };
}

const partOf = (part: TextPart | ImagePart): Fields =>
  part.type === "text" ? { type: "text", text: part.text } : { type: "image_url", image_url: { url: dataUrlOf(part) } };

function assistantMessageOf(message: AssistantMessage): Fields {
  const calls = callsIn(message).map(({ id, name, arguments: given, thoughtSignature }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(given) },
    extra_content: thoughtSignature && { google: { thought_signature: thoughtSignature } },
  }));
  const sent: Fields = { role: "assistant", content: textOf(message) || null, tool_calls: unlessEmpty(calls) };
  for (const part of message.content) {
    if (part.type !== "thinking") continue;
    const field = REASONING_FIELDS.find((name) => name === part.thinkingSignature);
    if (field) sent[field] = `${sent[field] ?? ""}${part.thinking}`;
  }
  return sent;
}

function messagesOf({ model, systemPrompt, messages }: ModelRequest): Fields[] {
  const role = model.reasoning && model.compat?.supportsDeveloperRole ? "developer" : "system";
  const sent: Fields[] = systemPrompt ? [{ role, content: systemPrompt }] : [];
  let toolImages: ImagePart[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "assistant") sent.push(assistantMessageOf(message));
    else if (message.role === "user") {
      const { content } = message;
      const isPlain = typeof content === "string" || imagesIn(content).length === 0;
      sent.push({ role: "user", content: isPlain ? textOf(message) : content.map(partOf) });
    } else {
      const name = model.compat?.requiresToolResultName ? message.toolName : undefined;
      sent.push({ role: "tool", tool_call_id: message.toolCallId, name, content: textOf(message) || "(no text)" });
      toolImages.push(...imagesIn(message.content));
      // A tool message holds only text, and nothing may come between the results of one round.
      if (toolImages.length === 0 || messages[index + 1]?.role === "toolResult") continue;
      sent.push({ role: "user", content: [{ type: "text", text: "From the tools:" }, ...toolImages.map(partOf)] });
      toolImages = [];
    }
  }
  return sent;
}

const switchedByType = (isOn: boolean): Fields => ({ thinking: { type: isOn ? "enabled" : "disabled" } });

/** How each dialect of this protocol turns thinking on and off, by a model's `compat.thinkingFormat`. */
const THINKING_SWITCHES = new Map<unknown, (isOn: boolean, effort?: string) => Fields>([
  ["deepseek", switchedByType],
  ["zai", switchedByType],
  ["qwen", (isOn) => ({ enable_thinking: isOn })],
  ["qwen-chat-template", (isOn) => ({ chat_template_kwargs: { enable_thinking: isOn } })],
  ["together", (isOn) => ({ reasoning: { enabled: isOn } })],
  ["openrouter", (_isOn, effort = "none") => ({ reasoning: { effort } })],
]);

function thinkingFields({ model, thinking }: ModelRequest): Fields {
  const { thinkingFormat, supportsReasoningEffort } = model.compat ?? {};
  const effort = effortOf(model, thinking);
  const own = model.reasoning ? THINKING_SWITCHES.get(thinkingFormat)?.(thinking !== "off", effort) : undefined;
  return { ...own, reasoning_effort: (supportsReasoningEffort ?? !own) ? effort : undefined };
}

function readCall({ index, id, function: given, extra_content }: CallDelta, draft: Draft): void {
  const open = draft.call(index);
  // Some servers number every call 0, or not at all, and tell them apart by id alone.
  const call = !open || (id && open.part.id && id !== open.part.id) ? draft.startCall(index) : open;
  call.part.id ||= id ?? "";
  call.part.name ||= given?.name ?? "";
  const piece = given?.arguments ?? "";
  call.json += typeof piece === "string" ? piece : JSON.stringify(piece);
  const signature = valueAt(extra_content, ["google", "thought_signature"]);
  if (typeof signature === "string") call.part.thoughtSignature = signature;
}

export const openAiCompletions: Protocol<Chunk> = {
  request(request) {
    const { model, apiKey } = request;
    const { compat = {} } = model;
    const isOpenAi = model.baseUrl.startsWith("https://api.openai.com/");
    const limitField = String(compat.maxTokensField ?? (isOpenAi ? "max_completion_tokens" : "max_tokens"));
    const body = {
      model: model.id,
      messages: messagesOf(request),
      tools: functionToolsOf(request),
      stream: true,
      stream_options: compat.supportsUsageInStreaming === false ? undefined : { include_usage: true },
      [limitField]: maxTokensOf(request),
      ...samplingFields(request, OPENAI_SAMPLING),
      prompt_cache_retention: longCacheOf(request),
      ...thinkingFields(request),
    };
    return { path: "/chat/completions", headers: { authorization: bearer(apiKey) }, body };
  },

  read({ choices, usage }, draft) {
    const [choice] = choices ?? [];
    const delta = choice?.delta ?? choice?.message ?? {};
    const field = REASONING_FIELDS.find((name) => delta[name]);
    if (field) draft.addThinking(delta[field] ?? "").thinkingSignature = field;
    draft.addText(delta.content || delta.refusal);
    for (const call of delta.tool_calls ?? []) readCall(call, draft);
    const reason = choice?.finish_reason ?? "";
    if (/content_filter|sensitive/.test(reason)) throw declined("its content filter stopped the answer");
    if (BROKEN_OFF.test(reason)) throw slipped(`it stopped for the reason ${reason}`);
    if (reason || choice?.message) draft.complete(reason.endsWith("length"));
    if (!usage) return;
    const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0;
    draft.countTokens(
      usage.prompt_tokens,
      usage.completion_tokens,
      cached,
      usage.prompt_tokens_details?.cache_write_tokens,
    );
  },
};
