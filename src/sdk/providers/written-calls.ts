// Small and local models often write a tool call out as text, where their server should have made it a call.

import { type AssistantMessage, type ToolCallPart, textOf } from "../../core/messages.ts";
import { type Fields, isRecord, randomId, valueAt } from "../../core/values.ts";
import type { ToolSpec } from "../../models/model.ts";
import { safeParseJson } from "../values/records.ts";
import { plainStream } from "./streams.ts";
import type { AnswerStream, StreamEvent, StreamFn } from "./types.ts";

/** `[NAME]`, `[tool:NAME]`, `<function=NAME>`, or the header of OpenAI's Harmony format, at the start of a line. */
const OPENING =
  /^[ \t]*(?:\[(?!END_TOOL_REQUEST)(?:tool:)?([\w-]+)\]|<function=([\w.-]+)>|<\|channel\|>\w+ to=(?:functions\.)?([\w-]+)[^\n{]{0,60})/gm;
const CLOSING = /(?:\[END_TOOL_REQUEST\]|\[\/[\w-]+\]|<\|call\|>|<\/function>)$/;
const MAY_BE_A_CALL = /^\s*(?:[[<]|$)/;

/** A JSON object, or `<parameter=NAME>VALUE</parameter>` for each, where a value is JSON unless the tool wants text. */
function argumentsIn(body: string, tool: ToolSpec): Fields | undefined {
  if (body.startsWith("{")) return safeParseJson<Fields>(body) ?? undefined;
  const pieces = body.split("</parameter>");
  if (pieces.pop()?.trim()) return undefined;
  const fields = pieces.map((piece) => /^\s*<parameter=([\w.-]+)>(.*)$/s.exec(piece));
  if (!fields.every((field) => field !== null)) return undefined;
  return Object.fromEntries(
    fields.map(([, name = "", written = ""]) => {
      const text = written.replace(/^\r?\n/, "").replace(/\r?\n$/, "");
      const isText = valueAt(tool.parameters, ["properties", name, "type"]) === "string";
      return [name, isText ? text : (safeParseJson(text) ?? text)];
    }),
  );
}

/** The calls in a text that is nothing but calls of these tools. A call that is quoted among other words is none. */
function callsIn(text: string, tools: readonly ToolSpec[]): ToolCallPart[] | undefined {
  const openings = [...text.matchAll(OPENING)];
  if (openings[0]?.index !== 0) return undefined;
  const calls = openings.map((opening, at): ToolCallPart | undefined => {
    const tool = tools.find(({ name }) => opening.slice(1).includes(name));
    const body = text.slice(opening.index + opening[0].length, openings[at + 1]?.index).trim();
    const params = tool && body ? argumentsIn(body.replace(CLOSING, "").trim(), tool) : undefined;
    return tool && isRecord(params)
      ? { type: "toolCall", id: randomId(), name: tool.name, arguments: params }
      : undefined;
  });
  return calls.every((call) => call !== undefined) ? calls : undefined;
}

/** Holds text back for as long as it may turn out to be a call. */
async function* withWrittenCalls(stream: AnswerStream, tools: readonly ToolSpec[]): AsyncGenerator<StreamEvent> {
  let held: StreamEvent[] | undefined = [];
  let start = "";
  for await (const event of stream) {
    if (held && event.type.startsWith("text_")) {
      held.push(event);
      start = (start + (event.delta ?? "")).trimStart().slice(0, 1);
      if (MAY_BE_A_CALL.test(start)) continue;
      yield* held;
      held = undefined;
      continue;
    }
    const { type, message } = event;
    const calls = held && type === "done" && message?.stopReason === "stop" && callsIn(textOf(message).trim(), tools);
    if (calls) {
      const content = [...message.content.filter((part) => part.type !== "text"), ...calls];
      yield { ...event, reason: "toolUse", message: { ...message, content, stopReason: "toolUse" } } as StreamEvent;
      return;
    }
    if (type === "done" || type === "error") yield* held ?? [];
    yield event;
  }
}

/** Turns an answer that is only tool calls, written as text, into those calls. */
export function createPlainTextToolCallCompatWrapper(inner: StreamFn = plainStream): StreamFn {
  return async (model, context, options) => {
    const stream = await inner(model, context, options);
    if (!context?.tools?.length) return stream;
    const events = withWrittenCalls(stream, context.tools);
    let answer: AssistantMessage | undefined;
    async function* noted(): AsyncGenerator<StreamEvent> {
      for await (const event of events) {
        answer = event.message ?? event.error ?? answer;
        yield event;
      }
    }
    const result = async (): Promise<AssistantMessage> => {
      for await (const _ of noted());
      return answer as AssistantMessage;
    };
    return { [Symbol.asyncIterator]: noted, result };
  };
}
