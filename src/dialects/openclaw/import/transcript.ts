import * as v from "valibot";
import type { Message } from "../../../core/messages.ts";
import { type Fields, isRecord } from "../../../core/values.ts";

export interface Transcript {
  messages: Message[];
  /** Stands in for the first `covers` messages. */
  summary?: { text: string; covers: number; timestamp: number };
  /** How many lines were damaged, or held a message of a kind that Pulseclaw does not have. */
  lost: number;
}

const text = v.looseObject({ type: v.literal("text"), text: v.string() });
const image = v.looseObject({ type: v.literal("image"), data: v.string(), mimeType: v.string() });
const thinking = v.looseObject({ type: v.literal("thinking"), thinking: v.string() });
const call = v.looseObject({ type: v.literal("toolCall"), id: v.string(), name: v.string() });
const parts = v.array(v.variant("type", [text, image]));
const messageSchema = v.variant("role", [
  v.looseObject({ role: v.literal("user"), content: v.union([v.string(), parts]) }),
  v.looseObject({ role: v.literal("assistant"), content: v.array(v.variant("type", [text, thinking, call])) }),
  v.looseObject({ role: v.literal("toolResult"), toolCallId: v.string(), content: parts }),
]);

/** A conversation as it stands now, from the lines of JSON in which OpenClaw recorded it. */
export function readTranscript(lines: string[]): Transcript {
  const written = lines.filter((line) => line.trim());
  const entries = written.flatMap(parseEntry);
  const branch = currentBranch(entries);
  const current = branch.slice(branch.findLastIndex(({ type }) => type === "reset") + 1);

  const transcript: Transcript = { messages: [], lost: written.length - entries.length };
  const countBefore = new Map<unknown, number>();
  for (const entry of current) {
    const { id, type, message, summary, firstKeptEntryId } = entry;
    const { messages } = transcript;
    countBefore.set(id, messages.length);
    if (type === "compaction") {
      const covers = countBefore.get(firstKeptEntryId) ?? messages.length;
      transcript.summary = { text: String(summary), covers, timestamp: Date.parse(String(entry.timestamp)) };
    }
    if (type !== "message" || (isRecord(message) && message.excludeFromContext)) continue;
    if (v.is(messageSchema, message)) messages.push(message as unknown as Message);
    else transcript.lost++;
  }
  return transcript;
}

function parseEntry(line: string): Fields[] {
  try {
    return [JSON.parse(line)].filter(isRecord);
  } catch {
    return [];
  }
}

/** Entries form a tree, since a turn can be taken back. A `leaf` entry moves the tip, and a side entry does not. */
function currentBranch(entries: Fields[]): Fields[] {
  const indexOf = new Map(entries.map(({ id }, index) => [id, index]));
  const branch: Fields[] = [];
  let at = entries.findLastIndex(({ type, appendMode }) => type === "leaf" || appendMode !== "side");
  for (let entry = entries[at]; entry; entry = entries[at]) {
    branch.push(entry);
    const parentId = entry.type === "leaf" ? entry.targetId : entry.parentId;
    // Where the parent's line is damaged, or was written with no id, the line before takes its place.
    at = parentId === null ? -1 : Math.min((parentId ? indexOf.get(parentId) : undefined) ?? at, at - 1);
  }
  return branch.reverse();
}
