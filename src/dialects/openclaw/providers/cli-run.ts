import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { formatDuration } from "../../../core/deadline.ts";
import { type Message, textOf } from "../../../core/messages.ts";
import { type ProgramResult, runProgram } from "../../../core/run-program.ts";
import { randomId, valueAt } from "../../../core/values.ts";
import type { Answer, ModelRequest } from "../../../models/model.ts";
import { emptyAnswer, failedAnswer } from "../../../models/protocols/draft.ts";
import { imagesIn } from "../../../models/protocols/replay.ts";
import {
  CLI_FRESH_WATCHDOG_DEFAULTS,
  CLI_RESUME_WATCHDOG_DEFAULTS,
  type CliBackendConfig,
  type CliBackendContext,
  type CliBackendPlugin,
} from "../../../sdk/providers/cli-backend.ts";
import type { ProviderContext } from "../../../sdk/providers/types.ts";
import { type CliAnswer, readCliOutput } from "./cli-output.ts";

/** Linux takes 128 KiB in one argument, and a character may need four bytes. */
const MOST_ARGUMENT_CHARS = 30_000;
const MOST_QUOTED_CHARS = 600;
const GATEWAY_SECRETS = ["OPENCLAW_GATEWAY_TOKEN", "OPENCLAW_GATEWAY_PASSWORD"];
const SPEAKERS = { user: "User", assistant: "Assistant", toolResult: "Tool result" };

interface Run {
  backend: CliBackendPlugin;
  config: CliBackendConfig;
  context: CliBackendContext;
  request: ModelRequest;
  /** For the files that the program is given. */
  folder: string;
  /** What the program has not heard yet. */
  messages: Message[];
  /** The program's own id of the session to go on with. */
  resumes?: string;
}

/** Each answer carries the program's session id, so a session that another model joined, or that was reset, starts afresh. */
function resumption(
  { messages, model, sessionId }: ModelRequest,
  config: CliBackendConfig,
): Pick<Run, "messages" | "resumes"> {
  const index = messages.findLastIndex(({ role }) => role === "assistant");
  const last = messages[index];
  const [part] = last?.role === "assistant" && last.provider === model.provider ? last.content : [];
  const canResume =
    sessionId && config.sessionMode !== "none" && (config.resumeArgs ?? config.sessionArgs ?? config.sessionArg);
  const resumes = canResume && part?.type === "text" ? part.textSignature : undefined;
  return resumes ? { resumes, messages: messages.slice(index + 1) } : { messages };
}

function promptOf(messages: Message[]): string {
  const [only] = messages;
  if (only && messages.length === 1) return textOf(only);
  return messages.map((message) => `${SPEAKERS[message.role]}: ${textOf(message)}`).join("\n\n");
}

/** The arguments that carry the system prompt, or else the text that goes before the prompt. */
async function systemPromptOf({ backend, config, context, request, folder, resumes }: Run): Promise<string[] | string> {
  const { systemPromptWhen: when = "first", systemPromptFileArg, systemPromptFileConfigKey: key } = config;
  const given = request.systemPrompt ?? "";
  const systemPrompt = backend.transformSystemPrompt?.({ ...context, systemPrompt: given }) ?? given;
  if (!systemPrompt || when === "never" || (when === "first" && resumes)) return [];
  const file = path.join(folder, "system.md");
  if (systemPromptFileArg || key) await writeFile(file, systemPrompt);
  if (systemPromptFileArg) return [systemPromptFileArg, file];
  if (key) return [config.systemPromptFileConfigArg ?? "-c", `${key}=${JSON.stringify(file)}`];
  return config.systemPromptArg ? [config.systemPromptArg, systemPrompt] : systemPrompt;
}

async function imageArgsOf({ config: { imageArg, imageMode }, messages, folder }: Run): Promise<string[]> {
  const last = messages.at(-1);
  const images = last && last.role !== "assistant" ? imagesIn(last.content) : [];
  if (!imageArg || images.length === 0) return [];
  const files = await Promise.all(
    images.map(async ({ data, mimeType }, index) => {
      const file = path.join(folder, `image-${index}.${/^image\/(\w+)/.exec(mimeType)?.[1] ?? "png"}`);
      await writeFile(file, data, "base64");
      return file;
    }),
  );
  return imageMode === "list" ? [imageArg, files.join(",")] : files.flatMap((file) => [imageArg, file]);
}

async function commandLineOf(run: Run, sessionId?: string): Promise<{ args: string[]; input: string }> {
  const { backend, config, context, resumes } = run;
  const system = await systemPromptOf(run);
  const prompt = (typeof system === "string" ? `${system}\n\n` : "") + promptOf(run.messages);
  const isPiped = config.input === "stdin" || prompt.length > (config.maxPromptArgChars ?? MOST_ARGUMENT_CHARS);
  // A leading space keeps a message that starts with a dash from being read as an option.
  const promptArg = isPiped ? "" : prompt.replace(/^-/, " -").replaceAll("\0", "");

  const resumeArgs = resumes ? config.resumeArgs : undefined;
  const baseArgs = resumeArgs ?? config.args ?? [];
  const ownArgs = backend.resolveExecutionArgs?.({ ...context, baseArgs, useResume: Boolean(resumes) }) ?? baseArgs;
  const sessionArgs = config.sessionArgs ?? (config.sessionArg ? [config.sessionArg, "{sessionId}"] : []);
  const filled = [...ownArgs, ...(sessionId && !resumeArgs ? sessionArgs : [])].map((arg) =>
    arg.replaceAll(/\{(prompt|sessionId)\}/g, (_, name) => (name === "prompt" ? promptArg : (sessionId ?? ""))),
  );
  const args = [
    ...filled,
    ...(config.modelArg
      ? [config.modelArg, valueAt(config.modelAliases, [context.modelId]) ?? context.modelId].map(String)
      : []),
    ...(typeof system === "string" ? [] : system),
    ...(await imageArgsOf(run)),
  ];
  if (!isPiped && !ownArgs.some((arg) => arg.includes("{prompt}"))) args.push(promptArg);
  return { args, input: isPiped ? prompt : "" };
}

function silenceAllowedMs({ config, request, resumes }: Run): number {
  const { fresh, resume } = config.reliability?.watchdog ?? {};
  const rule = resumes ? { ...CLI_RESUME_WATCHDOG_DEFAULTS, ...resume } : { ...CLI_FRESH_WATCHDOG_DEFAULTS, ...fresh };
  const share = request.idleTimeoutMs * rule.noOutputTimeoutRatio;
  return rule.noOutputTimeoutMs ?? Math.min(rule.maxMs, Math.max(rule.minMs, share));
}

function faultOf(run: Run, { stopped, code, signal, stderr }: ProgramResult, answer: CliAnswer): string | undefined {
  if (stopped === "idle") return `printed nothing for ${formatDuration(silenceAllowedMs(run))} and was stopped`;
  if (stopped === "timeout") return `ran for ${formatDuration(run.request.idleTimeoutMs)} and was stopped`;
  if (stopped) return stopped === "overflow" ? "printed too much and was stopped" : "was stopped";
  const said = (answer.error ?? (stderr.trim() || answer.text)).slice(-MOST_QUOTED_CHARS);
  if (code !== 0) return `ended with ${signal ?? `status ${code}`}: ${said}`;
  return answer.error && `failed: ${said}`;
}

async function runOnce(run: Run): Promise<Answer> {
  const { backend, config, context, request, resumes } = run;
  const sessionId = resumes ?? ((config.sessionMode ?? "always") === "always" ? randomId() : undefined);
  const { args, input } = await commandLineOf(run, sessionId);
  const prepared = await backend.prepareExecution?.(context);
  const cleared = [...GATEWAY_SECRETS, ...(config.clearEnv ?? []), ...(prepared?.clearEnv ?? [])];
  const inherited = Object.entries(process.env).filter(([name]) => !cleared.includes(name));
  const result = await runProgram(config.command, args, {
    cwd: context.workspaceDir,
    env: { ...Object.fromEntries(inherited), ...config.env, ...prepared?.env },
    input,
    signal: request.signal,
    timeoutMs: request.idleTimeoutMs,
    idleTimeoutMs: silenceAllowedMs(run),
  }).finally(() => prepared?.cleanup?.());

  const format = (resumes && config.resumeOutput) || config.output || "text";
  const answer = readCliOutput(result.stdout, format, config.sessionIdFields);
  const fault = faultOf(run, result, answer);
  const hasLostSession = resumes && fault && !result.stopped && /session|conversation|thread/i.test(fault);
  if (hasLostSession) return runOnce({ ...run, resumes: undefined, messages: request.messages });
  if (fault) return failedAnswer(request.model, `"${config.command}" ${fault}`);
  request.onDelta?.({ type: "text", text: answer.text });
  const told = config.sessionArgs || config.sessionArg || resumes ? sessionId : undefined;
  const part = { type: "text", text: answer.text, textSignature: answer.sessionId ?? told } as const;
  return { ...emptyAnswer(request.model), content: [part], usage: answer.usage };
}

/** Has a local program answer. It works with its own tools, and is not offered the gateway's. */
export async function askProgram(
  backend: CliBackendPlugin,
  shared: ProviderContext,
  request: ModelRequest,
): Promise<Answer> {
  const context = { ...shared, backendId: shared.provider, modelId: request.model.id, thinkingLevel: request.thinking };
  const config = backend.normalizeConfig?.(backend.config, context) ?? backend.config;
  await mkdir(shared.workspaceDir, { recursive: true });
  const folder = await mkdtemp(
    path.join(config.imagePathScope === "workspace" ? shared.workspaceDir : tmpdir(), ".pulseclaw-"),
  );
  try {
    return await runOnce({ backend, config, context, request, folder, ...resumption(request, config) });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
