import { format } from "node:util";
import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { type Logger, loggerOver } from "../../core/log.ts";
import { listOf, valueAt } from "../../core/values.ts";
import { findLink } from "../../dialects/link.ts";
import type { RuntimeEnv } from "../channels/contract.ts";
import { normalizeStringEntriesLower } from "../values/strings.ts";

/** The log of whichever plugin is running, looked up on each call since these loggers are shared. */
const pluginLog: Logger = loggerOver((level, parts) => (findLink()?.log ?? console)[level](...parts));

export const shouldLogVerbose = (): boolean =>
  ["debug", "trace"].includes(String(valueAt(findLink()?.config(), ["logging", "level"])));

export const logVerbose: Logger["debug"] = pluginLog.debug;
export const logInfo: Logger["info"] = pluginLog.info;
export const logWarn: Logger["warn"] = pluginLog.warn;
export const logError: Logger["error"] = pluginLog.error;

export interface SubsystemLogger extends Logger, Record<"trace" | "fatal" | "raw", Logger["info"]> {
  subsystem: string;
  isEnabled(level: string): boolean;
  child(name: string): SubsystemLogger;
}

/** Writes to the plugin's log, under a name. */
export function createSubsystemLogger(subsystem: string): SubsystemLogger {
  const log = loggerOver((level, parts) => pluginLog[level](`${subsystem}:`, format(...parts)));
  return {
    ...log,
    trace: log.debug,
    raw: log.info,
    fatal: log.error,
    subsystem,
    isEnabled: (level) => !["trace", "debug"].includes(level) || shouldLogVerbose(),
    child: (name) => createSubsystemLogger(`${subsystem}/${name}`),
  };
}

export const getChildLogger = (bindings?: { module?: string }): SubsystemLogger =>
  createSubsystemLogger(bindings?.module ?? "plugin");

// In OpenClaw these colour a text. The log is plain, so they leave it as it is.
export const danger: (text: unknown) => string = String;
export { danger as info, danger as success, danger as warn };

/** Somewhere to print that cannot end the process. */
export function createLoggerBackedRuntime({ logger }: { logger: Pick<Logger, "info" | "error"> }): RuntimeEnv {
  return {
    log: (...parts) => logger.info(format(...parts)),
    error: (...parts) => logger.error(format(...parts)),
    exit(code) {
      throw new Problem("PLUGIN_FAILED", `The plugin tried to exit with code ${code}.`);
    },
  };
}

export const resolveLoggerBackedRuntime = (runtime: RuntimeEnv | undefined, logger: Logger): RuntimeEnv =>
  runtime ?? createLoggerBackedRuntime({ logger });

export const resolveRuntimeEnv = (params: { runtime?: RuntimeEnv; logger: Logger }): RuntimeEnv =>
  resolveLoggerBackedRuntime(params.runtime, params.logger);

export const isDiagnosticsEnabled = (cfg?: Config): boolean => valueAt(cfg, ["diagnostics", "enabled"]) === true;

export const defaultRuntime: RuntimeEnv = createLoggerBackedRuntime({ logger: pluginLog });

export const createNonExitingRuntime = (): RuntimeEnv => ({ ...defaultRuntime });

/** Whether `diagnostics.flags` or `OPENCLAW_DIAGNOSTICS` names a flag. `brave.*` covers a family. */
export function isDiagnosticFlagEnabled(flag: string, cfg?: Config, env: NodeJS.ProcessEnv = process.env): boolean {
  const patterns = [
    ...listOf(valueAt(cfg, ["diagnostics", "flags"])),
    ...(env.OPENCLAW_DIAGNOSTICS ?? "").split(/[\s,]+/),
  ];
  const name = flag.trim().toLowerCase();
  return normalizeStringEntriesLower(patterns).some(
    (pattern) =>
      [name, "all", "1", "true"].includes(pattern) ||
      (pattern.endsWith("*") && `${name}.`.startsWith(pattern.slice(0, -1))),
  );
}

export const areDiagnosticsEnabledForProcess = (): boolean => isDiagnosticsEnabled(findLink()?.config());
