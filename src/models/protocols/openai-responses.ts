import { type AssistantMessage, type ImagePart, type Message, type TextPart, textOf } from "../../core/messages.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import type { ModelRequest } from "../model.ts";
import { samplingFields } from "../sampling.ts";
import { effortOf } from "../thinking.ts";
import type { Draft } from "./draft.ts";
import {
  bearer,
  dataUrlOf,
  declined,
  longCacheOf,
  maxTokensOf,
  objectSchemaOf,
  type Protocol,
  parseJson,
  unlessEmpty,
} from "./protocol.ts";
import { imagesIn } from "./replay.ts";

/** The API refuses a lower limit. */
const LEAST_OUTPUT_TOKENS = 16;

interface Item {
  type: string;
  call_id?: string;
  name?: string;
  arguments?: string;
  encrypted_content?: string;
  summary?: unknown[];
  content?: { text?: string; refusal?: string }[];
  phase?: string | null;
}

interface StreamEvent {
  type: string;
  delta?: string;
  item?: Item;
  response?: {
    incomplete_details?: { reason?: string } | null;
    usage?: {
      input_tokens?: number;
      output_tokens?: number;
      input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
    };
  };
}

const partOf = (part: TextPart | ImagePart): Fields =>
  part.type === "text"
    ? { type: "input_text", text: part.text }
    : { type: "input_image", image_url: dataUrlOf(part), detail: "auto" };

/** Newer models label a text as commentary or as the answer, and work worse unless they get the label back. */
const phaseOf = ({ textSignature = "" }: TextPart): unknown => valueAt(parseJson(textSignature), ["phase"]);

function answerItems({ content, api }: AssistantMessage): unknown[] {
  return content.flatMap((part) => {
    if (part.type === "text") return [{ role: "assistant", content: part.text, phase: phaseOf(part) }];
    if (part.type === "thinking") return (api.endsWith("responses") && parseJson(part.thinkingSignature ?? "")) || [];
    return [{ type: "function_call", call_id: part.id, name: part.name, arguments: JSON.stringify(part.arguments) }];
  });
}

function itemsOf(message: Message): unknown[] {
  if (message.role === "assistant") return answerItems(message);
  const parts =
    typeof message.content === "string" ? [{ type: "text", text: message.content } as const] : message.content;
  if (message.role === "user") return [{ role: "user", content: parts.map(partOf) }];
  const output = imagesIn(parts).length > 0 ? parts.map(partOf) : textOf(message);
  return [{ type: "function_call_output", call_id: message.toolCallId, output }];
}

/** Nothing is stored at the vendor, so reasoning comes back encrypted and is sent again with the next request. */
function bodyOf(request: ModelRequest): Fields {
  const { model, systemPrompt, messages, tools, thinking, params, sessionId } = request;
  const effort = effortOf(model, thinking);
  const isThinking = model.reasoning && effort !== "none";
  const functions = tools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    parameters: objectSchemaOf(parameters),
    strict: false,
  }));
  return {
    model: model.id,
    input: [...(systemPrompt ? [{ role: "developer", content: systemPrompt }] : []), ...messages.flatMap(itemsOf)],
    tools: unlessEmpty(functions),
    stream: true,
    store: false,
    reasoning: effort && { effort, summary: isThinking ? "auto" : undefined },
    include: isThinking ? ["reasoning.encrypted_content"] : undefined,
    prompt_cache_key: params.cacheRetention === "none" ? undefined : sessionId,
    ...samplingFields(request, isThinking ? {} : { temperature: "temperature", topP: "top_p" }),
  };
}

function readItem(item: Item, draft: Draft): void {
  const { type, call_id, name, arguments: json = "", encrypted_content, summary = [], content, phase } = item;
  if (type === "message") {
    const whole = (content ?? []).map(({ text, refusal }) => text ?? refusal).join("");
    draft.endText(whole, phase ? JSON.stringify({ phase }) : undefined);
  }
  if (type === "function_call") draft.startCall(call_id, call_id, name).json = json;
  if (type === "reasoning" && encrypted_content) {
    draft.addThinking().thinkingSignature = JSON.stringify({ type, summary, encrypted_content });
  }
}

function read({ type, delta, item, response }: StreamEvent, draft: Draft): void {
  if (type === "response.output_text.delta" || type === "response.refusal.delta") draft.addText(delta);
  else if (type === "response.reasoning_summary_text.delta" || type === "response.reasoning_text.delta")
    draft.addThinking(delta);
  else if (type === "response.output_item.added" && item?.type === "reasoning") draft.startThinking();
  else if (type === "response.output_item.done" && item) readItem(item, draft);
  else if (type === "response.completed" || type === "response.incomplete" || type === "response.done") {
    if (response?.incomplete_details?.reason === "content_filter")
      throw declined("its content filter stopped the answer");
    const usage = response?.usage;
    const { cached_tokens, cache_write_tokens } = usage?.input_tokens_details ?? {};
    draft.countTokens(usage?.input_tokens, usage?.output_tokens, cached_tokens, cache_write_tokens);
    draft.complete(type === "response.incomplete");
  }
}

export const openAiResponses: Protocol<StreamEvent> = {
  request: (request) => ({
    path: "/responses",
    headers: { authorization: bearer(request.apiKey) },
    body: {
      ...bodyOf(request),
      max_output_tokens: Math.max(LEAST_OUTPUT_TOKENS, maxTokensOf(request)),
      prompt_cache_retention: longCacheOf(request),
    },
  }),
  read,
};

/** The account is named inside the access token, which is a JWT. */
function accountIdIn(token = ""): string | undefined {
  const claims = parseJson(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
  return valueAt(claims, ["https://api.openai.com/auth", "chatgpt_account_id"]) as string | undefined;
}

/** The same protocol, as served to ChatGPT subscribers. */
export const codexResponses: Protocol<StreamEvent> = {
  request: (request) => ({
    path: /\/codex\/*$/.test(request.model.baseUrl) ? "/responses" : "/codex/responses",
    headers: {
      authorization: bearer(request.apiKey),
      "chatgpt-account-id": accountIdIn(request.apiKey),
      "openai-beta": "responses=experimental",
      accept: "text/event-stream",
      originator: "pulseclaw",
    },
    body: bodyOf(request),
  }),
  read,
};
