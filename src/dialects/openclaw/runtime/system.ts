import os from "node:os";
import { messageOf, Problem } from "../../../core/errors.ts";
import { runProgram } from "../../../core/run-program.ts";
import type { Fields } from "../../../core/values.ts";
import { OPENCLAW_VERSION } from "../../../host/versions.ts";
import type { PluginLink } from "../../link.ts";

const DEFAULT_COMMAND_TIMEOUT_MS = 60_000;
/** What `timeout(1)` exits with. */
const TIMED_OUT_CODE = 124;

interface CommandOptions {
  timeoutMs?: number;
  noOutputTimeoutMs?: number;
  maxOutputBytes?: number;
  cwd?: string;
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface CommandResult {
  pid?: number;
  stdout: string;
  stderr: string;
  stdoutTruncatedBytes?: number;
  stderrTruncatedBytes?: number;
  code: number | null;
  signal: NodeJS.Signals | null;
  killed: boolean;
  termination: "exit" | "timeout" | "no-output-timeout" | "signal";
  noOutputTimedOut: boolean;
}

export interface Target {
  sessionKey?: string;
  agentId?: string;
}

type HeartbeatOptions = Target & { reason?: string; coalesceMs?: number; heartbeat?: { target?: string } };

export interface SystemRuntime {
  getPlatform(): { os: string; arch: string; release: string };
  getNodeInfo(): { hostname: string; nodeVersion: string; gatewayVersion: string; pid: number };
  enqueueSystemEvent(text: string, options?: Target & { contextKey?: string | null }): boolean;
  requestHeartbeat(options?: HeartbeatOptions): void;
  requestHeartbeatNow(options?: HeartbeatOptions): void;
  runHeartbeatOnce(options?: HeartbeatOptions): Promise<Fields>;
  runCommandWithTimeout: typeof runCommandWithTimeout;
  formatNativeDependencyHint(params: { packageName: string; manager?: string; downloadCommand?: string }): string;
}

/** Takes `(argv, options)`, `(argv, timeoutMs)` and `(command, args, options)`. */
export async function runCommandWithTimeout(
  command: string | string[],
  second?: string[] | number | CommandOptions,
  third?: number | CommandOptions,
): Promise<CommandResult> {
  const [program, ...args] = [command, Array.isArray(second) ? second : []].flat();
  if (!program) throw new Problem("BAD_INPUT", "runCommandWithTimeout was given no command.");
  const given = Array.isArray(second) ? third : second;
  const options: CommandOptions = typeof given === "number" ? { timeoutMs: given } : (given ?? {});
  const { stopped, ...result } = await runProgram(program, args, {
    ...options,
    timeoutMs: options.timeoutMs ?? DEFAULT_COMMAND_TIMEOUT_MS,
    idleTimeoutMs: options.noOutputTimeoutMs,
    env: { ...process.env, ...options.env },
    onOverflow: "truncate",
  });
  const isLate = stopped === "timeout" || stopped === "idle";
  const lateness = stopped === "idle" ? "no-output-timeout" : "timeout";
  return {
    ...result,
    code: isLate ? result.code || TIMED_OUT_CODE : result.code,
    killed: stopped !== undefined,
    termination: isLate ? lateness : result.signal || stopped ? "signal" : "exit",
    noOutputTimedOut: stopped === "idle",
  };
}

export function systemRuntime(link: PluginLink): SystemRuntime {
  const inBackground = (what: string, work: Promise<unknown>): void =>
    void work.catch((error: unknown) => link.log.error(`${what} failed: ${messageOf(error)}`));
  const wakeOf = ({ sessionKey, agentId, coalesceMs, heartbeat }: HeartbeatOptions = {}) => ({
    sessionKey,
    agentId,
    coalesceMs,
    target: heartbeat?.target,
  });
  const requestHeartbeat = (options?: HeartbeatOptions): void =>
    inBackground("requestHeartbeat", link.host.agent.requestHeartbeat(wakeOf(options)));

  return {
    getPlatform: () => ({ os: process.platform, arch: process.arch, release: os.release() }),
    getNodeInfo: () => ({
      hostname: os.hostname(),
      nodeVersion: process.version,
      gatewayVersion: OPENCLAW_VERSION,
      pid: process.pid,
    }),
    enqueueSystemEvent(text, { sessionKey, agentId } = {}) {
      if (!text?.trim()) return false;
      inBackground("enqueueSystemEvent", link.host.agent.enqueueEvent(text.trim(), { sessionKey, agentId }));
      return true;
    },
    requestHeartbeat,
    requestHeartbeatNow: requestHeartbeat,
    runHeartbeatOnce: async (options) => ({ ...(await link.host.agent.runHeartbeat(wakeOf(options))) }),
    runCommandWithTimeout,
    formatNativeDependencyHint({ packageName, manager = "npm", downloadCommand }) {
      const commands = [`${manager} rebuild ${packageName}`, downloadCommand].filter(Boolean).join("`, or `");
      return `${packageName} has native code that is not built. Run \`${commands}\` in ${link.plugin.rootDir}.`;
    },
  };
}
