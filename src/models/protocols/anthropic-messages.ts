import type { AssistantMessage, ImagePart, Message, TextPart } from "../../core/messages.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import type { ModelRequest } from "../model.ts";
import { samplingFields } from "../sampling.ts";
import { effortOf, THINKING_BUDGETS } from "../thinking.ts";
import type { Draft } from "./draft.ts";
import {
  bearer,
  declined,
  functionToolsOf,
  maxTokensOf,
  objectSchemaOf,
  type Protocol,
  unlessEmpty,
  wantsLongCache,
} from "./protocol.ts";
import { joinTurns } from "./replay.ts";

/** The least that the API takes as a budget for thinking, and the least that is kept for the answer. */
const LEAST_TOKENS = 1024;

type Piece = Partial<
  Record<"type" | "id" | "name" | "text" | "thinking" | "signature" | "data" | "partial_json" | "stop_reason", string>
> & { input?: Fields };

type Counts = Partial<
  Record<"input_tokens" | "output_tokens" | "cache_read_input_tokens" | "cache_creation_input_tokens", number | null>
>;

interface StreamEvent {
  type: string;
  index?: number;
  message?: { usage?: Counts };
  content_block?: Piece;
  delta?: Piece;
  usage?: Counts;
}

function mediaBlocks(content: string | (TextPart | ImagePart)[]): Fields[] {
  const parts = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
  return parts.flatMap((part): Fields[] => {
    if (part.type === "text") return part.text.trim() ? [{ type: "text", text: part.text }] : [];
    return [{ type: "image", source: { type: "base64", media_type: part.mimeType, data: part.data } }];
  });
}

function answerBlocks({ content }: AssistantMessage, isThinking: boolean): Fields[] {
  return content.flatMap((part): Fields[] => {
    if (part.type === "text") return [{ type: "text", text: part.text }];
    if (part.type === "toolCall") return [{ type: "tool_use", id: part.id, name: part.name, input: part.arguments }];
    const { thinking, thinkingSignature: signature, redacted } = part;
    if (!signature || !isThinking) return [];
    return [redacted ? { type: "redacted_thinking", data: signature } : { type: "thinking", thinking, signature }];
  });
}

function turnOf(message: Message, isThinking: boolean): { role: string; parts: Fields[] } {
  if (message.role === "assistant") return { role: "assistant", parts: answerBlocks(message, isThinking) };
  const content = mediaBlocks(message.content);
  if (message.role === "user") return { role: "user", parts: content };
  const { toolCallId, isError } = message;
  const result = { type: "tool_result", tool_use_id: toolCallId, content: unlessEmpty(content), is_error: isError };
  return { role: "user", parts: [result] };
}

function cacheMarkOf(request: ModelRequest): Fields | undefined {
  if (request.params.cacheRetention === "none") return undefined;
  return { type: "ephemeral", ttl: wantsLongCache(request) ? "1h" : undefined };
}

function toolsOf(request: ModelRequest): Fields[] | undefined {
  if (request.model.compat?.functionTools) return functionToolsOf(request);
  return unlessEmpty(
    request.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: objectSchemaOf(parameters),
    })),
  );
}

/** Newer models tie past thinking to the prompt before it. A hook or a compaction changes that, and they would refuse for good. */
const bindsThinking = ({ model, thinking }: ModelRequest): boolean =>
  thinking !== "off" && model.compat?.supportsMidConvoEffort === true;

/** A budget comes out of `max_tokens`, so it is added to what the answer may take. */
function thinkingFields(request: ModelRequest): Fields {
  const { model, thinking } = request;
  const answerTokens = maxTokensOf(request);
  if (thinking !== "off" && model.compat?.forceAdaptiveThinking) {
    const effort = thinking === "minimal" ? "low" : effortOf(model, thinking);
    const block_binding = bindsThinking(request) ? { prefix_mismatch_behavior: "drop_block" } : undefined;
    return { max_tokens: answerTokens, thinking: { type: "adaptive", block_binding }, output_config: { effort } };
  }
  const allTokens = maxTokensOf(request, THINKING_BUDGETS[thinking]);
  const budget = Math.min(THINKING_BUDGETS[thinking], allTokens - LEAST_TOKENS);
  if (budget >= LEAST_TOKENS) return { max_tokens: allTokens, thinking: { type: "enabled", budget_tokens: budget } };
  // Models that think adaptively may do so unless told not to.
  const off = model.compat?.forceAdaptiveThinking ? { type: "disabled" } : undefined;
  return { max_tokens: answerTokens, thinking: off };
}

/** A model that thinks takes only stop sequences, and so do the newest ones. */
function samplingOf(request: ModelRequest, thinking: unknown): Fields {
  const isFixed =
    request.model.compat?.supportsTemperature === false || (valueAt(thinking, ["type"]) ?? "disabled") !== "disabled";
  const names = isFixed ? {} : { temperature: "temperature", topP: "top_p", topK: "top_k" };
  return samplingFields(request, { ...names, stop: "stop_sequences" });
}

function count(counts: Counts | undefined, { message: { usage } }: Draft): void {
  usage.input = counts?.input_tokens ?? usage.input;
  usage.output = counts?.output_tokens ?? usage.output;
  usage.cacheRead = counts?.cache_read_input_tokens ?? usage.cacheRead;
  usage.cacheWrite = counts?.cache_creation_input_tokens ?? usage.cacheWrite;
}

function readPiece(piece: Piece, index: number | undefined, draft: Draft): void {
  // Some compatible servers give the whole input here, and no deltas.
  if (piece.type === "tool_use") draft.startCall(index, piece.id, piece.name).part.arguments = piece.input ?? {};
  if (piece.type === "thinking") draft.startThinking();
  if (piece.type === "redacted_thinking") {
    Object.assign(draft.startThinking(), { redacted: true, thinkingSignature: piece.data });
  }
  draft.addText(piece.text);
  if (piece.thinking) draft.addThinking(piece.thinking);
  if (piece.signature) draft.addThinking().thinkingSignature = piece.signature;
  const call = draft.call(index);
  if (call) call.json += piece.partial_json ?? "";
  if (piece.stop_reason === "refusal") throw declined("it declined to answer");
  if (piece.stop_reason) draft.complete(/max_tokens|context_window/.test(piece.stop_reason));
}

export const anthropicMessages: Protocol<StreamEvent> = {
  request(request) {
    const { model, systemPrompt, messages, apiKey } = request;
    const cache_control = cacheMarkOf(request);
    const turns = joinTurns(messages.map((message) => turnOf(message, request.thinking !== "off")));
    // One mark after the tools and prompt, which sessions share, and one after this conversation so far.
    const last = turns.at(-1);
    if (last?.role === "user") Object.assign(last.parts.at(-1) ?? {}, { cache_control });
    const limits = thinkingFields(request);
    const body = {
      model: model.id,
      system: systemPrompt ? [{ type: "text", text: systemPrompt, cache_control }] : undefined,
      messages: turns.map(({ role, parts }) => ({ role, content: parts })),
      tools: toolsOf(request),
      stream: true,
      ...limits,
      ...samplingOf(request, limits.thinking),
    };
    const auth = model.compat?.bearerAuth ? { authorization: bearer(apiKey) } : { "x-api-key": apiKey };
    const path = /\/v1\/*$/.test(model.baseUrl) ? "/messages" : "/v1/messages";
    const beta = bindsThinking(request) ? "thinking-binding-controls-2026-08-01" : undefined;
    return { path, headers: { ...auth, "anthropic-version": "2023-06-01", "anthropic-beta": beta }, body };
  },

  read(event, draft) {
    count(event.message?.usage ?? event.usage, draft);
    readPiece(event.content_block ?? event.delta ?? {}, event.index, draft);
    if (event.type === "message_stop") draft.complete();
  },
};
