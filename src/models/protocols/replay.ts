import type { AssistantMessage, ImagePart, Message, TextPart, ToolCallPart } from "../../core/messages.ts";
import type { Model } from "../model.ts";

const UNSEEN_IMAGE: TextPart = { type: "text", text: "[An image, which this model cannot see.]" };
const NO_RESULT: TextPart = { type: "text", text: "The call was interrupted, and has no result." };

export const imagesIn = (content: string | (TextPart | ImagePart)[]): ImagePart[] =>
  typeof content === "string" ? [] : content.filter((part) => part.type === "image");

export const callsIn = ({ content }: AssistantMessage): ToolCallPart[] =>
  content.filter((part) => part.type === "toolCall");

/** Ids from one vendor may hold characters that another refuses, and some want exactly nine letters or digits. */
function callIdRule({ compat }: Model): (id: string) => string {
  if (compat?.toolCallIds !== "strict9") return (id) => id.replaceAll(/[^\w-]/g, "_").slice(-40);
  const numbers = new Map<string, number>();
  return (id) => {
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return `call${String(numbers.get(id)).padStart(5, "0")}`;
  };
}

/**
 * A transcript as this model can take it, whoever wrote it and however it was interrupted: no other model's
 * thinking, no images for a model without sight, no empty answers, and every tool call paired with one result.
 */
export function replayFor(model: Model, messages: Message[]): Message[] {
  const { compat = {} } = model;
  const idOf = callIdRule(model);
  const visible = (parts: (TextPart | ImagePart)[]): (TextPart | ImagePart)[] =>
    model.input.includes("image") ? parts : parts.map((part) => (part.type === "image" ? UNSEEN_IMAGE : part));
  const replay: Message[] = [];
  const unanswered = new Map<string, string>();
  const answerTheRest = (): void => {
    for (const [toolCallId, toolName] of unanswered) {
      replay.push({ role: "toolResult", toolCallId, toolName, content: [NO_RESULT], isError: true, timestamp: 0 });
    }
    unanswered.clear();
  };

  const turnStart = messages.findLastIndex(({ role }) => role === "user");
  for (const [index, message] of messages.entries()) {
    if (message.role === "toolResult") {
      const toolCallId = idOf(message.toolCallId);
      if (unanswered.delete(toolCallId)) replay.push({ ...message, toolCallId, content: visible(message.content) });
      continue;
    }
    answerTheRest();
    if (message.role === "user") {
      replay.push(typeof message.content === "string" ? message : { ...message, content: visible(message.content) });
      continue;
    }
    const isOwn = message.provider === model.provider && message.model === model.id;
    const keepsThinking = isOwn && !compat.dropThinking && !(compat.dropOldThinking && index < turnStart);
    const content = message.content.flatMap((part): AssistantMessage["content"] => {
      if (part.type === "text") return part.text.trim() ? [part] : [];
      if (part.type === "thinking") return keepsThinking ? [part] : [];
      const id = idOf(part.id);
      unanswered.set(id, part.name);
      return [{ ...part, id, thoughtSignature: isOwn ? part.thoughtSignature : undefined }];
    });
    if (content.some(({ type }) => type !== "thinking")) replay.push({ ...message, content });
  }
  answerTheRest();
  return replay;
}

/** Joins neighbours of one role, for the protocols that want user and model to take turns. */
export function joinTurns<Part>(turns: { role: string; parts: Part[] }[]): { role: string; parts: Part[] }[] {
  const joined: typeof turns = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role) last.parts.push(...turn.parts);
    else if (turn.parts.length > 0) joined.push(turn);
  }
  return joined;
}
