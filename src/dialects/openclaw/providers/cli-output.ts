import { noUsage, type Usage } from "../../../core/messages.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../../core/values.ts";
import { parseJson } from "../../../models/protocols/protocol.ts";
import type { CliOutputFormat } from "../../../sdk/providers/cli-backend.ts";

const SESSION_ID_FIELDS = ["session_id", "sessionId", "conversation_id", "conversationId", "thread_id"];

export interface CliAnswer {
  text: string;
  sessionId?: string;
  usage: Usage;
  error?: string;
}

function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join("");
  return isRecord(value) ? textIn(value.text ?? value.content ?? value.message) : "";
}

/** What the assistant said in one record, as the Claude, Codex and Gemini programs each write it. */
function saidIn(record: Fields): string {
  const { type, role, item } = record;
  if (isRecord(item))
    return type === "item.completed" && String(item.type).includes("message") ? `${textIn(item)}\n` : "";
  if (type === "assistant") return `${textIn(record.message)}\n`;
  return role === "assistant" || (role === undefined && (type === undefined || type === "text")) ? textIn(record) : "";
}

function usageIn(records: Fields[]): Usage {
  const counts = records.map((record) => record.usage ?? record.stats).findLast(isRecord) ?? {};
  const count = (name: string): number => Number(counts[name]) || 0;
  const cachedInput = count("cached_input_tokens") || count("cached");
  return {
    ...noUsage(),
    input: Math.max(0, count("input_tokens") - cachedInput),
    output: count("output_tokens"),
    cacheRead: cachedInput || count("cache_read_input_tokens"),
    cacheWrite: count("cache_creation_input_tokens"),
  };
}

export function readCliOutput(stdout: string, format: CliOutputFormat, sessionIdFields = SESSION_ID_FIELDS): CliAnswer {
  const whole = format === "json" ? parseJson(stdout.trim()) : undefined;
  const lines = (): unknown[] => stdout.split("\n").map((line) => parseJson(line.trim()));
  const records = format === "text" ? [] : listOf(whole ?? lines()).filter(isRecord);
  if (records.length === 0) return { text: stdout.trim(), usage: noUsage() };

  const final = records.map((record) => textIn(record.result ?? record.response)).findLast(Boolean);
  const text = (final ?? records.map(saidIn).join("")).trim();
  const ids = records.flatMap((record) => sessionIdFields.map((field) => valueAt(record, [field])));
  const last = records.at(-1) ?? {};
  const hasFailed = last.is_error === true || Boolean(last.error) || last.type === "error";
  const error = hasFailed ? textIn(last.error) || text || textIn(last) || "it reported an error" : undefined;
  return { text, sessionId: ids.findLast((id) => typeof id === "string"), usage: usageIn(records), error };
}
