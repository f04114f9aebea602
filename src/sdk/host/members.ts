import { listAgents } from "../../agent/agents.ts";
import type { Config } from "../../config/setting.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import { type Awaitable, type Fields, valueAt } from "../../core/values.ts";
import { currentLink, findLink } from "../../dialects/link.ts";
import { fromRuntime } from "../runtime-members.ts";
import { asOptionalRecord } from "../values/records.ts";
import { isDiagnosticsEnabled } from "./logging.ts";

// Functions of `api.runtime` that plugins also import.

export const loadConfig = fromRuntime("config", "loadConfig");
export const writeConfigFile = fromRuntime("config", "writeConfigFile");
export const replaceConfigFile = fromRuntime("config", "replaceConfigFile");
export const mutateConfigFile = fromRuntime("config", "mutateConfigFile");
export const requestHeartbeatNow = fromRuntime("system", "requestHeartbeatNow");
export const runHeartbeatOnce = fromRuntime("system", "runHeartbeatOnce");
export const runCommandWithTimeout = fromRuntime("system", "runCommandWithTimeout");

export async function updateConfig(change: (cfg: Config) => Awaitable<Config>): Promise<Config> {
  return (await replaceConfigFile({ nextConfig: await change(loadConfig()) })).nextConfig;
}

export function logConfigUpdated(
  runtime: { log(text: string): void },
  what: { path?: string; suffix?: string } = {},
): void {
  const { path = currentLink().paths.configFile, suffix = "" } = what;
  runtime.log(`Updated ${path} ${suffix}`.trim());
}

export const areDiagnosticsEnabledForProcess = (): boolean => isDiagnosticsEnabled(findLink()?.config());

export const resolveDefaultAgentId = (cfg: Config): string => listAgents(cfg)[0].id;

export const listAgentIds = (cfg: Config): string[] => listAgents(cfg).map(({ id }) => id);

export const resolveAgentConfig = (cfg: Config, agentId: string): Fields | undefined =>
  listAgents(cfg).find(({ id }) => id === agentId.toLowerCase())?.fields;

export const resolveHumanDelayConfig = (cfg: Config, agentId: string): unknown =>
  resolveAgentConfig(cfg, agentId)?.humanDelay ?? valueAt(cfg, ["agents", "defaults", "humanDelay"]);

export const resolvePluginConfigObject = (cfg: Config | undefined, pluginId: string): Fields | undefined =>
  asOptionalRecord(valueAt(cfg, ["plugins", "entries", pluginId, "config"]));

export const resolveLivePluginConfigObject = (
  load: (() => Config | undefined) | undefined,
  pluginId: string,
  atStart?: Fields,
): Fields | undefined => (load ? resolvePluginConfigObject(load(), pluginId) : atStart);

export function requireRuntimeConfig(cfg: Config | undefined, action: string): Config {
  if (!cfg) throw new Problem("BAD_INPUT", `${action} was not given the config`, { fix: "Pass it as cfg." });
  return cfg;
}

/** Runs a program. Every failure, even to start it, is in the result. */
export async function runPluginCommandWithTimeout(command: {
  argv: string[];
  timeoutMs: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}): Promise<{ code: number; stdout: string; stderr: string }> {
  try {
    const { code, stdout, stderr, killed } = await runCommandWithTimeout(command.argv, command);
    return { code: code ?? 1, stdout, stderr: stderr || (killed ? `It timed out after ${command.timeoutMs} ms.` : "") };
  } catch (error) {
    return { code: 1, stdout: "", stderr: messageOf(error) };
  }
}

/** Gives the live config from then on, or outside a gateway the one passed in. */
export function createRuntimeConfigReader(cfg: Config): () => Config {
  const link = findLink();
  return () => link?.config() ?? cfg;
}

export function readPluginPackageVersion({ fallback = "unknown" }: { fallback?: string } = {}): string {
  return findLink()?.plugin.version ?? fallback;
}

const mediaProgram =
  (name: string) =>
  async (args: string[], { timeoutMs = 45_000 }: { timeoutMs?: number } = {}): Promise<string> => {
    const { code, stdout, stderr } = await runPluginCommandWithTimeout({ argv: [name, ...args], timeoutMs });
    if (code !== 0) throw new Problem("UPSTREAM_FAILED", `${name} failed: ${stderr.trim()}`);
    return stdout;
  };

export const runFfmpeg = mediaProgram("ffmpeg");
export const runFfprobe = mediaProgram("ffprobe");
export const MEDIA_FFMPEG_MAX_AUDIO_DURATION_SECS = 1200;

/** What a context engine must add to the prompt on the memory plugin's behalf: nothing, as the gateway has put it there. */
export const buildMemorySystemPromptAddition = (): undefined => undefined;
