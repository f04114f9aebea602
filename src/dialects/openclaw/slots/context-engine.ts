import { agentDirOf, workspaceDirOf } from "../../../agent/agents.ts";
import { estimateTokens } from "../../../agent/context/budget.ts";
import type { Assembled, ContextEngine, EngineCall } from "../../../agent/context/slots.ts";
import { currentScope } from "../../../core/scope.ts";
import type { Awaitable, Fields } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";
import { sessionFileOf } from "../runtime/session-entries.ts";
import { type AppendMessages, openTranscriptFile } from "./transcript-file.ts";

const MOST_SESSIONS_REMEMBERED = 10_000;

type Step<Result = unknown> = (params: Fields) => Awaitable<Result>;

export interface OpenClawContextEngine {
  info?: { id: string; name?: string; ownsCompaction?: boolean };
  bootstrap?: Step;
  assemble?: Step<Partial<Assembled> | undefined>;
  ingest?: Step;
  ingestBatch?: Step;
  afterTurn?: Step;
  maintain?: Step;
  compact?: Step<{ ok?: boolean; compacted?: boolean } | undefined>;
  prepareSubagentSpawn?: Step;
  onSubagentEnded?: Step;
  dispose?(): Awaitable<void>;
}

export type ContextEngineFactory = (context: Fields) => Awaitable<OpenClawContextEngine>;

export function contextEngineOf(link: PluginLink, id: string, factory: ContextEngineFactory): ContextEngine {
  const started = new Map<string, AppendMessages | undefined>();
  let made: Promise<OpenClawContextEngine> | undefined;

  async function make(): Promise<OpenClawContextEngine> {
    const config = link.config();
    const engine = await factory({
      config,
      agentDir: agentDirOf(link.paths, config),
      workspaceDir: workspaceDirOf(link.paths, config),
    });
    currentScope()?.onClose("context engine dispose", () => engine.dispose?.());
    return engine;
  }

  function instance(): Promise<OpenClawContextEngine> {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  }

  /** The engine, once it has been shown this session, and the parameters that all of its steps take. */
  async function enter(call: EngineCall): Promise<[OpenClawContextEngine, Fields]> {
    const engine = await instance();
    const sessionFile = sessionFileOf(link, call.sessionId, call.agentId);
    const { tokenBudget, provider, model } = call;
    const runtimeContext = { tokenBudget, provider, model, allowDeferredCompactionExecution: true };
    const params = { ...call, sessionFile, runtimeContext };
    if (!started.has(call.sessionId)) {
      // A plugin with limited permissions may not touch the state folder.
      const append = link.plugin.permissions
        ? undefined
        : await openTranscriptFile(sessionFile, call.sessionId, call.messages);
      await engine.bootstrap?.(params);
      if (started.size >= MOST_SESSIONS_REMEMBERED) started.clear();
      started.set(call.sessionId, append);
    }
    return [engine, params];
  }

  return {
    id,
    ownsCompaction: async () => (await instance()).info?.ownsCompaction === true,
    async assemble(call) {
      const [engine, params] = await enter(call);
      const { messages = call.messages, systemPromptAddition } = (await engine.assemble?.(params)) ?? {};
      if (!Array.isArray(messages)) throw new TypeError("The messages that it gave are not a list.");
      return { messages, systemPromptAddition };
    },
    async compact(call) {
      const [engine, params] = await enter(call);
      const sizes = { currentTokenCount: estimateTokens(call.messages), force: true };
      const result = await engine.compact?.({ ...params, ...sizes, customInstructions: call.instructions });
      return result?.compacted === true;
    },
    async afterTurn({ newMessages, ...call }) {
      const [engine, params] = await enter(call);
      await started.get(call.sessionId)?.(newMessages);
      const whole = { messages: [...call.messages, ...newMessages], prePromptMessageCount: call.messages.length };
      if (engine.afterTurn) await engine.afterTurn({ ...params, ...whole });
      else if (engine.ingestBatch) await engine.ingestBatch({ ...params, messages: newMessages });
      else for (const message of newMessages) await engine.ingest?.({ ...params, message });
      await engine.maintain?.(params);
    },
    beforeSubagent: async (keys) => void (await (await instance()).prepareSubagentSpawn?.(keys)),
    afterSubagent: async (childSessionKey) =>
      void (await (await instance()).onSubagentEnded?.({ childSessionKey, reason: "completed" })),
  };
}
