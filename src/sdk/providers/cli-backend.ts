import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";

/** A run may be silent for a share of its whole time, within bounds, unless `noOutputTimeoutMs` fixes it. */
export interface CliWatchdog {
  noOutputTimeoutMs?: number;
  noOutputTimeoutRatio: number;
  minMs: number;
  maxMs: number;
}

export const CLI_FRESH_WATCHDOG_DEFAULTS: CliWatchdog = { noOutputTimeoutRatio: 0.8, minMs: 180_000, maxMs: 600_000 };
export const CLI_RESUME_WATCHDOG_DEFAULTS: CliWatchdog = { noOutputTimeoutRatio: 0.3, minMs: 60_000, maxMs: 180_000 };

export type CliOutputFormat = "text" | "json" | "jsonl";

/** How to start a local program that answers as a model, and how to read what it prints. */
export interface CliBackendConfig {
  command: string;
  /** May hold `{prompt}`, and `resumeArgs` and `sessionArgs` also `{sessionId}`. */
  args?: string[];
  resumeArgs?: string[];
  output?: CliOutputFormat;
  resumeOutput?: CliOutputFormat;
  input?: "arg" | "stdin";
  maxPromptArgChars?: number;
  env?: Record<string, string>;
  clearEnv?: string[];
  modelArg?: string;
  modelAliases?: Record<string, string>;
  sessionArg?: string;
  sessionArgs?: string[];
  sessionMode?: "always" | "existing" | "none";
  sessionIdFields?: string[];
  systemPromptArg?: string;
  systemPromptFileArg?: string;
  systemPromptFileConfigArg?: string;
  systemPromptFileConfigKey?: string;
  systemPromptWhen?: "first" | "always" | "never";
  imageArg?: string;
  imageMode?: "repeat" | "list";
  imagePathScope?: "temp" | "workspace";
  serialize?: boolean;
  reliability?: { watchdog?: { fresh?: Partial<CliWatchdog>; resume?: Partial<CliWatchdog> } };
}

export interface CliBackendContext extends Fields {
  config: Config;
  workspaceDir: string;
  provider: string;
  modelId: string;
  thinkingLevel: string;
}

/** What `api.registerCliBackend` takes. */
export interface CliBackendPlugin {
  id: string;
  config: CliBackendConfig;
  normalizeConfig?(config: CliBackendConfig, context: CliBackendContext): CliBackendConfig;
  transformSystemPrompt?(context: CliBackendContext & { systemPrompt: string }): string | null | undefined;
  resolveExecutionArgs?(
    context: CliBackendContext & { baseArgs: string[]; useResume: boolean },
  ): string[] | null | undefined;
  prepareExecution?(
    context: CliBackendContext,
  ): Awaitable<{ env?: Record<string, string>; clearEnv?: string[]; cleanup?(): Awaitable<void> } | null | undefined>;
}
