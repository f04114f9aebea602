import {
  type AssistantMessage,
  noUsage,
  type TextPart,
  type ThinkingPart,
  type ToolCallPart,
} from "../../core/messages.ts";
import { isNestedTooDeeply } from "../../core/nesting.ts";
import { isRecord, randomId } from "../../core/values.ts";
import type { Model, ModelRequest } from "../model.ts";
import { parseJson } from "./protocol.ts";

export function emptyAnswer({ api, provider, id }: Model): AssistantMessage {
  const usage = noUsage();
  return { role: "assistant", content: [], api, provider, model: id, usage, stopReason: "stop", timestamp: Date.now() };
}

export const failedAnswer = (model: Model, errorMessage: string): AssistantMessage => ({
  ...emptyAnswer(model),
  stopReason: "error",
  errorMessage,
});

export const hasFailed = ({ stopReason }: AssistantMessage): boolean =>
  stopReason === "error" || stopReason === "aborted";

/** A tool call whose arguments are still arriving. */
interface OpenCall {
  part: ToolCallPart;
  json: string;
}

export const outOfProtocol = (cause?: unknown): Error =>
  new Error("its server sent an event that does not follow the protocol", { cause });

/** Anything else would be stored, and then fail each later turn of the session. */
function requireText(...values: unknown[]): void {
  if (values.some((value) => typeof value !== "string")) throw outOfProtocol();
}

function close({ part, json }: OpenCall): void {
  part.id ||= `call_${randomId().replaceAll("-", "")}`;
  requireText(part.id, part.name, json);
  if (json.trim() === "") return;
  const parsed = parseJson(json);
  if (isRecord(parsed) && !isNestedTooDeeply(parsed)) part.arguments = parsed;
  else if (parsed !== null) part.malformedArguments = json;
}

/** An answer as it streams in. */
export class Draft {
  readonly message: AssistantMessage;
  /** Whether the server has said that the answer is whole. */
  isComplete = false;
  readonly #onDelta: ModelRequest["onDelta"];
  #endedText?: TextPart;
  readonly #calls: OpenCall[] = [];
  readonly #callsByKey = new Map<unknown, OpenCall>();

  constructor({ model, onDelta }: ModelRequest) {
    this.message = emptyAnswer(model);
    this.#onDelta = onDelta;
  }

  addText(text: string | null | undefined): void {
    if (!text) return;
    requireText(text);
    const last = this.message.content.at(-1);
    // The parts of an answer are read as lines, and the stream must add up to the same text.
    const isOpen = last?.type === "text" && last !== this.#endedText;
    const startsLine = !isOpen && this.message.content.some(({ type }) => type === "text");
    if (isOpen) last.text += text;
    else this.message.content.push({ type: "text", text });
    this.#onDelta?.({ type: "text", text: startsLine ? `\n${text}` : text });
  }

  /** Ends one of several texts in an answer. `whole` counts if none of it came as deltas. */
  endText(whole: string, textSignature?: string): void {
    const open = this.message.content.at(-1);
    if (open?.type !== "text" || open === this.#endedText) this.addText(whole);
    const last = this.message.content.at(-1);
    if (last?.type === "text" && last !== this.#endedText) this.#endedText = Object.assign(last, { textSignature });
  }

  startThinking(): ThinkingPart {
    const part: ThinkingPart = { type: "thinking", thinking: "" };
    this.message.content.push(part);
    return part;
  }

  addThinking(text?: string | null): ThinkingPart {
    const last = this.message.content.at(-1);
    const part = last?.type === "thinking" ? last : this.startThinking();
    requireText(text ?? "");
    part.thinking += text ?? "";
    if (text) this.#onDelta?.({ type: "thinking", text });
    return part;
  }

  /** `key` is whatever later events name this call by. */
  startCall(key: unknown, id = "", name = ""): OpenCall {
    const call: OpenCall = { part: { type: "toolCall", id, name, arguments: {} }, json: "" };
    this.message.content.push(call.part);
    this.#calls.push(call);
    this.#callsByKey.set(key, call);
    return call;
  }

  call(key: unknown): OpenCall | undefined {
    return this.#callsByKey.get(key);
  }

  /** For servers that count cached tokens as part of the prompt's. */
  countTokens(prompt = 0, output = 0, cacheRead = 0, cacheWrite = 0): void {
    Object.assign(this.message.usage, {
      input: Math.max(0, prompt - cacheRead - cacheWrite),
      output,
      cacheRead,
      cacheWrite,
    });
  }

  complete(wasCutShort = false): void {
    this.isComplete = true;
    if (wasCutShort) this.message.stopReason = "length";
  }

  finish(): AssistantMessage {
    for (const call of this.#calls) close(call);
    const last = this.message.content.at(-1);
    // A call that was cut off before its arguments began must not run as a call without any.
    if (this.message.stopReason === "length" && last?.type === "toolCall" && Object.keys(last.arguments).length === 0) {
      last.malformedArguments ??= "";
    }
    if (this.#calls.length > 0 && this.message.stopReason === "stop") this.message.stopReason = "toolUse";
    return this.message;
  }
}
