import type { Outcome } from "../../../agent/subagents/runs.ts";
import type { Message } from "../../../core/messages.ts";
import type { PluginLink } from "../../link.ts";
import { type ModelChoice, modelRefOf } from "./agent.ts";

interface RunParams extends ModelChoice {
  task?: string;
  /** OpenClaw's name for the task. With it, `run` does not wait. */
  message?: string;
  sessionKey?: string;
  agentId?: string;
  label?: string;
  thinking?: string;
  extraSystemPrompt?: string;
  timeoutMs?: number;
  deliver?: boolean;
  idempotencyKey?: string;
}

interface Started {
  runId: string;
  sessionKey: string;
}

type GetMessages = (params: { sessionKey: string; limit?: number }) => Promise<{ messages: Message[] }>;

export interface SubagentRuntime {
  spawn(params: RunParams): Promise<Started>;
  run(params: RunParams): Promise<Started & Partial<Outcome>>;
  complete(params: RunParams & { signal?: AbortSignal }): Promise<{ text: string }>;
  waitForRun(params: { runId: string; timeoutMs?: number }): Promise<Outcome>;
  getSessionMessages: GetMessages;
  getSession: GetMessages;
  deleteSession(params: { sessionKey: string; deleteTranscript?: boolean }): Promise<void>;
}

const REPEAT_WINDOW_MS = 5 * 60_000;

export function subagentRuntime({ host }: PluginLink): SubagentRuntime {
  const recent = new Map<string, Promise<Started>>();

  function spawn(params: RunParams): Promise<Started> {
    const { task = params.message ?? "", idempotencyKey: key, sessionKey, agentId, label, deliver } = params;
    const { thinking, extraSystemPrompt, timeoutMs } = params;
    const turn = { thinking, extraSystemPrompt, timeoutMs, model: modelRefOf(params) };
    const errand = { task, sessionKey, agentId, label, deliver, ...turn };
    if (!key) return host.agent.spawn(errand);
    const started = recent.get(key) ?? host.agent.spawn(errand);
    recent.set(key, started);
    const forget = (): boolean => recent.delete(key);
    started.then(() => setTimeout(forget, REPEAT_WINDOW_MS).unref(), forget);
    return started;
  }

  async function waitForRun({ runId, timeoutMs }: { runId: string; timeoutMs?: number }): Promise<Outcome> {
    const outcome = await host.agent.waitFor(runId, timeoutMs);
    return outcome.status === "killed" ? { ...outcome, status: "error" } : outcome;
  }

  const getSessionMessages: GetMessages = async ({ sessionKey, limit }) => ({
    messages: await host.agent.messages(sessionKey, limit),
  });

  return {
    spawn,
    async run(params) {
      const started = await spawn(params);
      return params.task === undefined ? started : { ...started, ...(await waitForRun(started)) };
    },
    async complete({ agentId, message = "", extraSystemPrompt, timeoutMs = 30_000, signal, ...choice }) {
      const request = {
        prompt: message,
        extraSystemPrompt,
        timeoutMs,
        signal,
        model: modelRefOf(choice),
        noTools: true,
      };
      return { text: (await host.agent.run({ agentId }, request)).text };
    },
    waitForRun,
    getSessionMessages,
    getSession: getSessionMessages,
    deleteSession: ({ sessionKey, deleteTranscript }) =>
      host.agent.deleteSession(sessionKey, deleteTranscript === false),
  };
}
