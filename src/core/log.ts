import { escape as escapeForUrl } from "node:querystring";
import { format } from "node:util";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogEntry {
  time: number;
  level: LogLevel;
  /** A plugin's id, or the part of the gateway that speaks. */
  source: string;
  message: string;
}

export type Logger = Record<LogLevel, (...parts: unknown[]) => void>;
export type LogSink = (entry: LogEntry) => void;

/** A shorter secret may well be part of an ordinary word, so it is blanked out only where it stands alone. */
const LONG_SECRET = 8;
/** Anything shorter is guessed in a moment, and is in every other sentence. */
const SHORTEST_SECRET = 4;
/** What people write where a key is asked for and none is needed. */
const PLACEHOLDER = /^(none|null|true|false|empty|unused|dummy|test|local|ollama|vllm)$/i;
const BLANK = "[redacted]";

function blankOutWord(text: string, word: string): string {
  const isJoined = (at: number): boolean => /[a-z\d]/i.test(text[at] ?? "");
  return text.replaceAll(word, (_, at: number) => (isJoined(at - 1) || isJoined(at + word.length) ? word : BLANK));
}

/** The one stream of log entries. Known secrets are blanked out before any sink sees them. */
export class Log {
  level: LogLevel = "info";
  /** What else to blank out of messages. Each has the flag `g`. */
  patterns: readonly RegExp[] = [];
  readonly #sinks = new Set<LogSink>();
  readonly #secrets = new Set<string>();
  /** Short secrets that are all letters, and so may be ordinary words too. */
  readonly #words = new Set<string>();

  addSink(sink: LogSink): () => void {
    this.#sinks.add(sink);
    return () => void this.#sinks.delete(sink);
  }

  /** It is blanked out as it is, and as JSON and URLs spell it. */
  addSecret(secret: string): void {
    if (secret.length < SHORTEST_SECRET || PLACEHOLDER.test(secret)) return;
    if (secret.length < LONG_SECRET && /^[a-z]+$/i.test(secret)) this.#words.add(secret);
    else this.#secrets.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(escapeForUrl(secret));
  }

  /** For a message to a person: a line of the log, an error or a status. */
  redact(text: string): string {
    let redacted = this.redactData(text);
    for (const word of this.#words) redacted = blankOutWord(redacted, word);
    for (const pattern of this.patterns) redacted = redacted.replace(pattern, (found) => found && BLANK);
    return redacted;
  }

  /** For what is used further, such as a program's output, where a word that was blanked out by chance does harm. */
  redactData(text: string): string {
    let redacted = text;
    for (const secret of this.#secrets) {
      redacted = secret.length < LONG_SECRET ? blankOutWord(redacted, secret) : redacted.replaceAll(secret, BLANK);
    }
    return redacted;
  }

  write(level: LogLevel, source: string, parts: unknown[]): void {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(this.level)) return;
    const entry = { time: Date.now(), level, source, message: this.redact(format(...parts)) };
    for (const sink of this.#sinks) sink(entry);
  }

  logger(source: string): Logger {
    return loggerOver((level, parts) => this.write(level, source, parts));
  }
}

export function loggerOver(write: (level: LogLevel, parts: unknown[]) => void): Logger {
  const methods = LOG_LEVELS.map((level) => [level, (...parts: unknown[]) => write(level, parts)]);
  return Object.fromEntries(methods) as Logger;
}

/** One entry as a person reads it. Later lines are indented, so no message can pose as another entry. */
export function formatEntry({ time, level, source, message }: LogEntry): string {
  const clock = new Date(time).toTimeString().slice(0, 8);
  return `${clock} ${level.padEnd(5)} [${source}] ${message.replaceAll(/\r\n?|\n/g, "\n    ")}`;
}
