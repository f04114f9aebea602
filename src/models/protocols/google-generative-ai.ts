import { type AssistantMessage, type ImagePart, type Message, type TextPart, textOf } from "../../core/messages.ts";
import type { Fields } from "../../core/values.ts";
import type { ModelRequest } from "../model.ts";
import { samplingFields } from "../sampling.ts";
import { effortOf, THINKING_BUDGETS } from "../thinking.ts";
import type { Draft } from "./draft.ts";
import { declined, maxTokensOf, objectSchemaOf, type Protocol, slipped } from "./protocol.ts";
import { imagesIn, joinTurns } from "./replay.ts";

/** What Google documents for calls that another model made, and that so have no signature. */
const NO_SIGNATURE = "skip_thought_signature_validator";

/** The least thinking that a Pro model with a budget takes. It cannot stop. */
const LEAST_PRO_BUDGET = 128;

const SAMPLING = {
  temperature: "temperature",
  topP: "topP",
  topK: "topK",
  stop: "stopSequences",
  seed: "seed",
  frequencyPenalty: "frequencyPenalty",
  presencePenalty: "presencePenalty",
};

interface Part {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name: string; args?: Fields };
}

interface Chunk {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: Partial<
    Record<"promptTokenCount" | "candidatesTokenCount" | "thoughtsTokenCount" | "cachedContentTokenCount", number>
  >;
}

const partOf = (part: TextPart | ImagePart): Fields =>
  part.type === "text" ? { text: part.text } : { inlineData: { mimeType: part.mimeType, data: part.data } };

function answerParts({ content }: AssistantMessage, withIds: boolean): Fields[] {
  const firstCall = content.find(({ type }) => type === "toolCall");
  return content.flatMap((part): Fields[] => {
    if (part.type !== "toolCall") return part.type === "text" ? [{ text: part.text }] : [];
    const functionCall = { id: withIds ? part.id : undefined, name: part.name, args: part.arguments };
    return [
      { functionCall, thoughtSignature: part.thoughtSignature ?? (part === firstCall ? NO_SIGNATURE : undefined) },
    ];
  });
}

function turnOf(message: Message, withIds: boolean): { role: string; parts: Fields[] } {
  if (message.role === "assistant") return { role: "model", parts: answerParts(message, withIds) };
  const { content } = message;
  if (message.role === "user") {
    const parts = typeof content === "string" ? [{ text: content }] : content.map(partOf);
    // A part without text is refused, and a picture may come without any.
    return { role: "user", parts: parts.filter(({ text }) => text !== "") };
  }
  const response = { [message.isError ? "error" : "output"]: textOf(message) };
  const functionResponse = { id: withIds ? message.toolCallId : undefined, name: message.toolName, response };
  return { role: "user", parts: [{ functionResponse }, ...imagesIn(content).map(partOf)] };
}

/** A model that thinks by levels and cannot stop has no level `off`, so it is never asked with that. */
function thinkingConfigOf({ model, thinking }: ModelRequest): Fields | undefined {
  if (model.compat?.thinkingConfig === "budget") {
    const least = model.id.includes("-pro") ? LEAST_PRO_BUDGET : 0;
    return { includeThoughts: thinking !== "off", thinkingBudget: Math.max(least, THINKING_BUDGETS[thinking]) };
  }
  if (thinking === "off") return undefined;
  return { includeThoughts: true, thinkingLevel: effortOf(model, thinking)?.toUpperCase() };
}

function readPart({ text, thought, thoughtSignature, functionCall }: Part, draft: Draft): void {
  if (functionCall) {
    const call = draft.startCall(undefined, functionCall.id, functionCall.name);
    call.json = JSON.stringify(functionCall.args ?? {});
    call.part.thoughtSignature = thoughtSignature;
  } else if (thought) draft.addThinking(text);
  else draft.addText(text);
}

export const googleGenerativeAi: Protocol<Chunk> = {
  request(request) {
    const { model, systemPrompt, messages, tools, apiKey } = request;
    const functionDeclarations = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: objectSchemaOf(parameters),
    }));
    const body = {
      systemInstruction: systemPrompt ? { parts: [{ text: systemPrompt }] } : undefined,
      contents: joinTurns(messages.map((message) => turnOf(message, model.compat?.requiresToolCallId === true))),
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      generationConfig: {
        maxOutputTokens: maxTokensOf(request),
        ...samplingFields(request, SAMPLING),
        thinkingConfig: thinkingConfigOf(request),
      },
    };
    const path = `/models/${encodeURIComponent(model.id)}:streamGenerateContent?alt=sse`;
    return { path, headers: { "x-goog-api-key": apiKey }, body };
  },

  read({ candidates, promptFeedback, usageMetadata: usage }, draft) {
    const { content, finishReason = promptFeedback?.blockReason } = candidates?.[0] ?? {};
    for (const part of content?.parts ?? []) readPart(part, draft);
    if (usage) {
      const output = (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0);
      draft.countTokens(usage.promptTokenCount, output, usage.cachedContentTokenCount);
    }
    if (finishReason === "STOP" || finishReason === "MAX_TOKENS") draft.complete(finishReason === "MAX_TOKENS");
    else if (finishReason && finishReason !== "FINISH_REASON_UNSPECIFIED") {
      throw (finishReason.startsWith("MALFORMED") ? slipped : declined)(`it stopped for the reason ${finishReason}`);
    }
  },
};
