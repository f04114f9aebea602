import { isRecord } from "../../core/values.ts";
import { truncateUtf16Safe } from "../values/strings.ts";

const LONGEST_SUMMARY = 160;

/** The arguments that say what a call is about. Any other may hold a message's text or a secret. */
const TELLING = ["action", "command", "path", "file_path", "filePath", "query", "url", "to", "target", "name", "id"];

/** One line about a tool call, for display. It is nothing when no argument tells what the call is about. */
export function inferToolMetaFromArgs(_toolName: string, args: unknown): string | undefined {
  if (!isRecord(args)) return undefined;
  const words = TELLING.flatMap((name) => args[name]).filter((value) => ["string", "number"].includes(typeof value));
  const line = words.join(" ").replaceAll(/\s+/g, " ").trim();
  if (line.length <= LONGEST_SUMMARY) return line || undefined;
  return `${truncateUtf16Safe(line, LONGEST_SUMMARY - 1)}…`;
}
