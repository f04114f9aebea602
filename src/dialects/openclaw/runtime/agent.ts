import { mkdir } from "node:fs/promises";
import { agentDirOf, findAgent, workspaceDirOf } from "../../../agent/agents.ts";
import { turnTimeoutSeconds } from "../../../agent/settings.ts";
import { resolveUserPath } from "../../../config/paths.ts";
import type { Config } from "../../../config/setting.ts";
import type { Caller } from "../../../core/caller.ts";
import { Problem } from "../../../core/errors.ts";
import type { ImagePart } from "../../../core/messages.ts";
import { type Fields, valueAt } from "../../../core/values.ts";
import { modelChoiceOf, thinkingDefault } from "../../../models/settings.ts";
import { parseThinkingLevel } from "../../../models/thinking.ts";
import type { PluginLink } from "../../link.ts";
import { type SessionRuntime, sessionRuntime } from "./session-entries.ts";

export interface ModelChoice {
  provider?: string;
  model?: string;
}

export interface EmbeddedRunParams extends ModelChoice {
  prompt: string;
  agentId?: string;
  sessionKey?: string;
  /** Any name of the plugin's choice. Runs that give the same one share a history. */
  sessionId?: string;
  images?: ImagePart[];
  thinkLevel?: string;
  extraSystemPrompt?: string;
  disableTools?: boolean;
  /** Names, patterns and groups, as in `tools.allow`. */
  toolsAllow?: string[];
  clientTools?: unknown[];
  workspaceDir?: string;
  senderIsOwner?: boolean;
  streamParams?: { temperature?: number; maxTokens?: number };
  authProfileId?: string;
  timeoutMs?: number;
  abortSignal?: AbortSignal;
  onPartialReply?(partial: { text: string }): unknown;
  onBlockReply?(reply: { text: string }): unknown;
}

export interface EmbeddedRunResult {
  payloads: { text: string; mediaUrls?: string[] }[];
  meta: { durationMs: number; aborted: boolean; agentMeta: Fields };
}

export interface IngressCommand extends Omit<EmbeddedRunParams, "prompt" | "thinkLevel" | "timeoutMs"> {
  message: string;
  thinking?: string;
  /** In seconds. */
  timeout?: string | number;
  messageChannel?: string;
  deliver?: boolean;
}

type OfAgent<Result> = (cfg?: Config, agentId?: string) => Result;

export interface AgentRuntime {
  /** The default agent's model. */
  readonly defaults: ModelChoice;
  resolveAgentDir: OfAgent<string>;
  resolveAgentWorkspaceDir: OfAgent<string>;
  resolveAgentIdentity: OfAgent<Fields | undefined>;
  /** The folder whose notes a tool's `caller` may see. */
  resolveNotesDir(caller: Partial<Caller>): Promise<string>;
  resolveThinkingDefault(params?: { cfg?: Config; agentId?: string }): string;
  normalizeThinkingLevel(level?: string): string | undefined;
  resolveAgentTimeoutMs(params?: { cfg?: Config; overrideMs?: number; overrideSeconds?: number }): number;
  ensureAgentWorkspace(params?: { dir?: string }): Promise<{ dir: string }>;
  runEmbeddedAgent(params: EmbeddedRunParams): Promise<EmbeddedRunResult>;
  runEmbeddedPiAgent(params: EmbeddedRunParams): Promise<EmbeddedRunResult>;
  /** A turn for someone on one of the plugin's channels. Only there does `senderIsOwner` count. */
  runCommandFromIngress(command: IngressCommand): Promise<EmbeddedRunResult>;
  session: SessionRuntime;
}

export function modelRefOf({ provider, model }: ModelChoice): string | undefined {
  return provider && model ? `${provider}/${model}` : model;
}

async function runEmbedded(link: PluginLink, params: EmbeddedRunParams): Promise<EmbeddedRunResult> {
  const { prompt, agentId, sessionId, images, extraSystemPrompt, timeoutMs, onPartialReply } = params;
  if (typeof prompt !== "string" || !prompt.trim()) throw new Problem("BAD_INPUT", "runEmbeddedAgent needs a prompt.");
  if (params.clientTools?.length) {
    throw new Problem("UNSUPPORTED", "runEmbeddedAgent takes no clientTools", {
      fix: "Register them with api.registerTool, and name them in toolsAllow.",
    });
  }
  if (params.authProfileId)
    link.warn("Its runs use the provider's usual key, and not the authProfileId that it names.");
  const startedAt = Date.now();
  const sessionKey = params.sessionKey ?? (sessionId && `plugin:${link.plugin.id}:${sessionId}`);
  let soFar = "";
  const turn = await link.host.agent.run(
    {
      agentId,
      sessionKey,
      workspaceDir: params.workspaceDir,
      onlyTools: params.toolsAllow,
      isOwner: params.senderIsOwner,
    },
    {
      ...{ prompt, images, extraSystemPrompt, timeoutMs },
      model: modelRefOf(params),
      thinking: params.thinkLevel,
      temperature: params.streamParams?.temperature,
      maxTokens: params.streamParams?.maxTokens,
      noTools: params.disableTools,
      signal: params.abortSignal,
      onEvent(event) {
        if (event.type !== "text") return;
        soFar += event.text;
        onPartialReply?.({ text: soFar });
      },
    },
  );
  const { text, mediaUrls, usage } = turn;
  const payload = mediaUrls.length > 0 ? { text, mediaUrls } : { text };
  await params.onBlockReply?.(payload);
  const [provider, model] = turn.model?.split(/\/(.*)/) ?? [];
  const agentMeta = { sessionId: turn.sessionId, provider, model, usage: { ...usage, total: usage.totalTokens } };
  return { payloads: [payload], meta: { durationMs: Date.now() - startedAt, aborted: false, agentMeta } };
}

async function runFromIngress(link: PluginLink, command: IngressCommand): Promise<EmbeddedRunResult> {
  const { message: prompt, thinking: thinkLevel, timeout, messageChannel = "", deliver, ...rest } = command;
  if (deliver) {
    throw new Problem("UNSUPPORTED", "A command from ingress does not deliver its answer", {
      fix: "Send the payloads that it returns, or use api.runtime.subagent.run with deliver.",
    });
  }
  if (command.senderIsOwner && !link.plugin.channels.includes(messageChannel)) {
    throw new Problem("REFUSED", `Plugin "${link.plugin.id}" cannot vouch for an owner on "${messageChannel}"`, {
      fix: "Give as messageChannel one of the channels that its manifest declares.",
    });
  }
  const timeoutMs = Number(timeout) > 0 ? Number(timeout) * 1000 : undefined;
  return runEmbedded(link, { ...rest, prompt, thinkLevel, timeoutMs });
}

export function agentRuntime(link: PluginLink): AgentRuntime {
  const { paths } = link;
  return {
    get defaults() {
      const [provider, model] = modelChoiceOf(link.config()).primary?.split(/\/(.*)/) ?? [];
      return { provider, model };
    },
    resolveAgentDir: (cfg, agentId) => agentDirOf(paths, cfg ?? link.config(), agentId),
    resolveAgentWorkspaceDir: (cfg, agentId) => workspaceDirOf(paths, cfg ?? link.config(), agentId),
    resolveNotesDir: (caller) => link.host.agent.notesDir(caller),
    resolveAgentIdentity(cfg, agentId) {
      const agent = findAgent(cfg ?? link.config(), agentId);
      const identity = valueAt(agent, ["fields", "identity"]) as Fields | undefined;
      return cfg ? identity : { name: agent?.id, ...identity };
    },
    resolveThinkingDefault: ({ cfg = link.config(), agentId } = {}) => thinkingDefault(cfg, agentId) ?? "off",
    normalizeThinkingLevel: (level) => parseThinkingLevel(level?.replace(/^\s*(x|extra)[\s_-]*high/i, "xhigh")),
    resolveAgentTimeoutMs: ({ cfg = link.config(), overrideMs, overrideSeconds } = {}) =>
      overrideMs ?? (overrideSeconds ?? turnTimeoutSeconds(cfg)) * 1000,
    async ensureAgentWorkspace(params) {
      const dir = params?.dir ? resolveUserPath(params.dir) : workspaceDirOf(paths, link.config());
      await mkdir(dir, { recursive: true });
      return { dir };
    },
    runEmbeddedAgent: (params) => runEmbedded(link, params),
    runEmbeddedPiAgent: (params) => runEmbedded(link, params),
    runCommandFromIngress: (command) => runFromIngress(link, command),
    session: sessionRuntime(link),
  };
}
