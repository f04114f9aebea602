import type { Log, LogLevel } from "../core/log.ts";
import { CORE_ID, currentScope, type Undo } from "../core/scope.ts";

const LEVELS = { debug: "debug", log: "info", info: "info", warn: "warn", error: "error" } satisfies Record<
  string,
  LogLevel
>;

/** Sends `console` to the log, under the name of the plugin that is speaking and with secrets blanked out. */
export function captureConsole(log: Log): Undo {
  const original = { ...console };
  for (const [method, level] of Object.entries(LEVELS)) {
    console[method as keyof typeof LEVELS] = (...parts) => log.write(level, currentScope()?.id ?? CORE_ID, parts);
  }
  return () => void Object.assign(console, original);
}
