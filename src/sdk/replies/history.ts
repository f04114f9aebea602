import { resolveIntegerOption } from "../values/numbers.ts";
import { pruneMapToMaxSize, setNewest } from "../values/recent.ts";

// What was said in a group while the assistant was not addressed, kept to give it context when it is.

export const DEFAULT_GROUP_HISTORY_LIMIT = 50;
export const HISTORY_CONTEXT_MARKER = "[Earlier in this chat, for context]";
export const CURRENT_MESSAGE_MARKER = "[The message to answer]";

const MOST_CHATS = 1000;
const MOST_IN_A_PROMPT = 200;

export interface HistoryEntry {
  sender: string;
  body: string;
  timestamp?: number;
  messageId?: string;
}

interface Chat {
  historyMap: Map<string, HistoryEntry[]>;
  historyKey: string;
  limit: number;
}

interface Rendering {
  currentMessage: string;
  formatEntry(entry: HistoryEntry): string;
  lineBreak?: string;
  /** Unless this is `false`, the last entry is taken to be the current message. */
  excludeLast?: boolean;
}

export const evictOldHistoryKeys = (historyMap: Chat["historyMap"], maxKeys = MOST_CHATS): void =>
  pruneMapToMaxSize(historyMap, maxKeys);

const entriesOf = ({ historyMap, historyKey, limit }: Chat): HistoryEntry[] =>
  limit > 0 ? (historyMap.get(historyKey) ?? []).slice(-limit) : [];

export function recordPendingHistoryEntry(chat: Chat & { entry?: HistoryEntry | null }): HistoryEntry[] {
  if (!chat.entry || chat.limit <= 0) return [];
  const entries = [...entriesOf(chat), chat.entry].slice(-chat.limit);
  setNewest(chat.historyMap, chat.historyKey, entries, MOST_CHATS);
  return entries;
}

export const clearHistoryEntries = ({ historyMap, historyKey }: Omit<Chat, "limit"> & { limit?: number }): void =>
  void historyMap.delete(historyKey);

export function buildHistoryContext(parts: {
  historyText: string;
  currentMessage: string;
  lineBreak?: string;
}): string {
  const { historyText, currentMessage, lineBreak = "\n" } = parts;
  if (!historyText.trim()) return currentMessage;
  return [HISTORY_CONTEXT_MARKER, historyText, "", CURRENT_MESSAGE_MARKER, currentMessage].join(lineBreak);
}

export function buildHistoryContextFromEntries(rendering: Rendering & { entries: HistoryEntry[] }): string {
  const earlier = rendering.excludeLast === false ? rendering.entries : rendering.entries.slice(0, -1);
  const historyText = earlier.map((entry) => rendering.formatEntry(entry)).join(rendering.lineBreak ?? "\n");
  return buildHistoryContext({ ...rendering, historyText });
}

export function buildHistoryContextFromMap(chat: Chat & Rendering & { entry?: HistoryEntry }): string {
  recordPendingHistoryEntry(chat);
  return buildHistoryContextFromEntries({ ...chat, entries: entriesOf(chat) });
}

export const buildPendingHistoryContextFromMap = (chat: Chat & Rendering): string =>
  buildHistoryContextFromEntries({ ...chat, entries: entriesOf(chat), excludeLast: false });

export const buildInboundHistoryFromMap = (chat: Chat): HistoryEntry[] | undefined =>
  chat.limit > 0 ? entriesOf(chat) : undefined;

/** The same functions, tied to one map. */
export function createChannelHistoryWindow({ historyMap }: Pick<Chat, "historyMap">) {
  const bound =
    <Input, Result>(run: (input: Input) => Result) =>
    (input: Omit<Input, "historyMap">): Result =>
      run({ ...input, historyMap } as Input);
  return {
    record: bound(recordPendingHistoryEntry),
    buildPendingContext: bound(buildPendingHistoryContextFromMap),
    buildInboundHistory: bound(buildInboundHistoryFromMap),
    clear: bound(clearHistoryEntries),
  };
}

export const buildInboundHistoryFromEntries = ({
  entries,
  limit,
}: {
  entries: HistoryEntry[];
  limit: number;
}): HistoryEntry[] | undefined => (limit > 0 ? entries.slice(-limit) : undefined);

export const resolvePromptHistoryLimit = (configured: unknown, byDefault = DEFAULT_GROUP_HISTORY_LIMIT): number =>
  resolveIntegerOption(configured, byDefault, { min: 0, max: MOST_IN_A_PROMPT });

export interface DroppedMessage {
  input: { id?: string; timestamp?: number; rawText?: string };
  preflight: {
    message?: { senderLabel?: string };
    history?: Omit<Chat, "historyKey"> & { key: string; recordOnDrop?: boolean };
  };
}

/** Keeps the text of a group message that was not for the assistant. */
export async function recordDroppedChannelInboundHistory({
  input,
  preflight: { message, history },
}: DroppedMessage): Promise<void> {
  const { id: messageId, timestamp, rawText: body = "" } = input;
  const entry = { sender: message?.senderLabel ?? "unknown", body, timestamp, messageId };
  if (history && body.trim()) recordPendingHistoryEntry({ ...history, historyKey: history.key, entry });
}
