import { mkdir } from "node:fs/promises";
import { resolveUserPath } from "../config/paths.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { findProgram } from "../core/files.ts";
import type { ApprovalDemand } from "../core/hook-events.ts";
import { fire } from "../core/hooks.ts";
import { type ProgramResult, runProgram } from "../core/run-program.ts";
import type { Host } from "../host/host.ts";
import { usableSkills } from "../skills/library.ts";
import { variablesNamedIn } from "../skills/requirements.ts";
import { type ToolCall, type ToolResult, textResult } from "../tools/tool.ts";
import { homeOf } from "../workspace/reach.ts";
import { inheritedEnvironment } from "./environment.ts";
import { withoutSecrets } from "./output.ts";
import { judgeCommand } from "./policy.ts";
import { execSettingsOf } from "./settings.ts";

const HEAD_CHARS = 10_000;
const TAIL_CHARS = 30_000;

interface ExecParams {
  command: string;
  workdir?: string;
  env?: Record<string, string>;
  timeout?: number;
}

const cwdOf = (host: Host, caller: Caller, { workdir = "." }: ExecParams): string =>
  resolveUserPath(workdir, homeOf(host, caller));

export function demandFor(host: Host, caller: Caller, params: ExecParams): ApprovalDemand | undefined {
  const cwd = cwdOf(host, caller, params);
  const place = { ...caller, cwd, setsVariables: Object.keys(params.env ?? {}).length > 0 };
  const verdict = judgeCommand(host.config.current, params.command, place);
  if (verdict === "deny") {
    const list = caller.isOwner ? "allowlist" : "guestAllowlist";
    throw new Problem("REFUSED", `tools.exec.${list} does not cover this command, and asking is switched off`, {
      fix: "Use a listed program, without variables, substitution or redirection.",
    });
  }
  return verdict === "ask" ? { title: "Run a command", description: `In ${cwd}` } : undefined;
}

/** A command also gets the variables that the agent's skills ask for. */
async function environmentFor(host: Host, caller: Caller, params: ExecParams): Promise<NodeJS.ProcessEnv> {
  const { agentId, sessionKey } = caller;
  const skills = await usableSkills(host, agentId);
  const wanted = new Set(skills.flatMap(({ metadata }) => variablesNamedIn(metadata)));
  const inherited = inheritedEnvironment(host.config.current, agentId, (name) => wanted.has(name));
  return {
    ...Object.assign({}, ...skills.map(({ variables }) => variables).reverse()),
    ...Object.fromEntries(Object.entries(inherited).filter(([, value]) => value)),
    ...(await fire(host, "resolveExecEnv", { sessionKey, toolName: "exec" }, caller)),
    ...params.env,
  };
}

export async function runCommand(host: Host, params: ExecParams, { caller, signal }: ToolCall): Promise<ToolResult> {
  const seconds = params.timeout || execSettingsOf(host.config.current, caller.agentId).timeoutSeconds;
  await mkdir(homeOf(host, caller), { recursive: true });
  // Skills are written for bash.
  const shell = findProgram("bash") ?? "sh";
  const output = new HeadAndTail();
  const result = await runProgram(shell, ["-c", "--", params.command], {
    hasRealPipes: true,
    cwd: cwdOf(host, caller, params),
    env: await environmentFor(host, caller, params),
    timeoutMs: seconds * 1000,
    signal,
    onOutput: (text) => output.add(text),
  });
  const ending = describeEnd(result, seconds);
  const text = [withoutSecrets(host.log, output.text().trimEnd()), ending && `[${ending}]`].filter(Boolean).join("\n");
  const details = { exitCode: result.code, signal: result.signal, stopped: result.stopped };
  return { ...textResult(text || "[No output]", details), isError: ending !== undefined };
}

function describeEnd({ code, signal, stopped }: ProgramResult, seconds: number): string | undefined {
  if (stopped === "timeout") return `Stopped after ${seconds} s`;
  if (stopped === "overflow") return "Stopped after 16 MiB of output. Send it to a file instead";
  if (stopped) return "Cancelled";
  if (signal) return `Ended by ${signal}`;
  return code === 0 ? undefined : `Exit code ${code}`;
}

/** Long output keeps its start and its end, where errors are. */
class HeadAndTail {
  #head = "";
  #tail = "";
  #length = 0;

  add(text: string): void {
    const room = HEAD_CHARS - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-TAIL_CHARS);
    this.#length += text.length;
  }

  text(): string {
    const leftOut = this.#length - this.#head.length - this.#tail.length;
    return `${this.#head}${leftOut > 0 ? `\n[${leftOut} characters are left out]\n` : ""}${this.#tail}`;
  }
}
