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

/** Anything shorter would blank out ordinary words. */
const SHORTEST_SECRET = 8;

/** The one stream of log entries. Known secrets are blanked out before any sink sees them. */
export class Log {
  level: LogLevel = "info";
  readonly #sinks = new Set<LogSink>();
  readonly #secrets = new Set<string>();

  addSink(sink: LogSink): () => void {
    this.#sinks.add(sink);
    return () => void this.#sinks.delete(sink);
  }

  /** It is blanked out as it is, and as JSON and URLs spell it. */
  addSecret(secret: string): void {
    if (secret.length < SHORTEST_SECRET) return;
    this.#secrets.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(escapeForUrl(secret));
  }

  redact(text: string): string {
    let redacted = text;
    for (const secret of this.#secrets) redacted = redacted.replaceAll(secret, "[redacted]");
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
