import { type Message, type Reply, type ToolResultMessage, textOf } from "../../src/core/messages.ts";
import type { Events } from "../gateway/answers.ts";
import { mediaIn } from "../ui/media.tsx";

type Content =
  | { kind: "user"; text: string; media: string[] }
  | { kind: "answer" | "thinking" | "note" | "error"; text: string }
  | { kind: "extras"; media: string[]; buttons: NonNullable<Reply["buttons"]>[number] }
  | { kind: "tool"; callId: string; name: string; params?: unknown; result?: ToolResultMessage }
  | { kind: "end" };

/** One thing in the conversation as it is drawn. Those that were seen as they happened know their run. */
export type Entry = Content & { key: number; runId?: string };

let lastKey = 0;

export const entry = (content: Content, runId?: string): Entry => ({ ...content, runId, key: ++lastKey });

/** Gives a result to its call. A call from before the first entry is made up from the result. */
function withResult(entries: Entry[], result: ToolResultMessage): Entry[] {
  const at = entries.findLastIndex((each) => each.kind === "tool" && each.callId === result.toolCallId && !each.result);
  const call = entries[at];
  if (call?.kind === "tool") return entries.with(at, { ...call, result });
  return [...entries, entry({ kind: "tool", callId: result.toolCallId, name: result.toolName, result })];
}

export function entriesOf(messages: Message[]): Entry[] {
  let entries: Entry[] = [];
  for (const message of messages) {
    if (message.role === "toolResult") entries = withResult(entries, message);
    else if (message.role === "user")
      entries.push(entry({ kind: "user", text: textOf(message), media: mediaIn(message) }));
    else {
      for (const part of message.content) {
        if (part.type === "text") entries.push(entry({ kind: "answer", text: part.text }));
        else if (part.type === "thinking") entries.push(entry({ kind: "thinking", text: part.thinking }));
        else entries.push(entry({ kind: "tool", callId: part.id, name: part.name, params: part.arguments }));
      }
    }
  }
  return entries;
}

/** Puts an earlier page first. The break between pages may lie between calls and their results. */
export function withEarlier(entries: Entry[], messages: Message[]): Entry[] {
  const firstWhole = entries.findIndex((each) => each.kind !== "tool" || each.params !== undefined);
  const strays = firstWhole < 0 ? entries : entries.slice(0, firstWhole);
  const results = strays.flatMap((each) => (each.kind === "tool" && each.result) || []);
  return [...entriesOf([...messages, ...results]), ...entries.slice(strays.length)];
}

function withText(entries: Entry[], kind: "answer" | "thinking", text: string, runId: string): Entry[] {
  const last = entries.at(-1);
  const goesOn = last?.kind === kind && last.runId === runId;
  return goesOn ? entries.with(-1, { ...last, text: last.text + text }) : [...entries, entry({ kind, text }, runId)];
}

export function afterAgentEvent(entries: Entry[], event: Events["agent"]): Entry[] {
  if (event.type === "thinking") return withText(entries, "thinking", event.text, event.runId);
  if (event.type === "toolEnd") return withResult(entries, event.result);
  if (event.type !== "toolStart") return entries;
  return [...entries, entry({ kind: "tool", callId: event.id, name: event.name, params: event.params }, event.runId)];
}

export function withReplies(entries: Entry[], replies: Reply[], runId?: string): Entry[] {
  const own = runId ? entries.filter((each) => each.runId === runId) : [];
  const streamed = own.filter((each) => each.kind === "answer");
  const bare = (said: { text?: string }[]): string =>
    said
      .map(({ text }) => text ?? "")
      .join("")
      .replace(/\s/g, "");
  // A command's answer is never streamed, and a hook may have rewritten what was.
  const isTold = bare(streamed as { text: string }[]) === bare(replies);
  const said = replies.flatMap(({ text, isError }) =>
    text ? [entry({ kind: isError ? "error" : "answer", text }, runId)] : [],
  );
  const shown = own.flatMap((each) => (each.kind === "tool" && each.result ? mediaIn(each.result) : []));
  const media = replies.flatMap(({ mediaUrls = [] }) => mediaUrls).filter((source) => !shown.includes(source));
  const buttons = replies.flatMap((reply) => reply.buttons?.flat() ?? []);
  return [
    ...(isTold ? entries : [...entries.filter((each) => !streamed.includes(each)), ...said]),
    ...(media.length + buttons.length > 0 ? [entry({ kind: "extras", media, buttons }, runId)] : []),
  ];
}

export function afterChatEvent(entries: Entry[], event: Events["chat"]): Entry[] {
  const { runId } = event;
  if (event.state === "delta") return withText(entries, "answer", event.deltaText, runId);
  const end = entry({ kind: "end" }, runId);
  if (event.state === "final") {
    const silence = event.replies.length === 0 ? [entry({ kind: "note", text: "There was no reply." })] : [];
    return [...withReplies(entries, event.replies, runId), ...silence, end];
  }
  const isStopped = event.state === "aborted";
  return [
    ...entries,
    entry(isStopped ? { kind: "note", text: "Stopped." } : { kind: "error", text: event.errorMessage }),
    end,
  ];
}
