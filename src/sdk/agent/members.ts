import { KeyedQueue } from "../../core/keyed-queue.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { runtimeOf } from "../../dialects/openclaw/api.ts";
import type { AgentRuntime } from "../../dialects/openclaw/runtime/agent.ts";
import { fromRuntime } from "../runtime-members.ts";

type Files = AgentRuntime["session"];

const files = (): Files => runtimeOf(currentLink()).agent.session;

export const ensureAgentWorkspace = fromRuntime("agent", "ensureAgentWorkspace");
export const resolveAgentDir = fromRuntime("agent", "resolveAgentDir");
export const resolveAgentIdentity = fromRuntime("agent", "resolveAgentIdentity");
export const resolveAgentTimeoutMs = fromRuntime("agent", "resolveAgentTimeoutMs");
export const resolveAgentWorkspaceDir = fromRuntime("agent", "resolveAgentWorkspaceDir");
export const resolveThinkingDefault = fromRuntime("agent", "resolveThinkingDefault");
export const runEmbeddedAgent = fromRuntime("agent", "runEmbeddedAgent");
export const runEmbeddedPiAgent = fromRuntime("agent", "runEmbeddedPiAgent");
export const loadSessionStore: Files["loadSessionStore"] = (...args) => files().loadSessionStore(...args);
export const saveSessionStore: Files["saveSessionStore"] = (...args) => files().saveSessionStore(...args);
export const resolveStorePath: Files["resolveStorePath"] = (...args) => files().resolveStorePath(...args);
export const resolveSessionFilePath: Files["resolveSessionFilePath"] = (...args) =>
  files().resolveSessionFilePath(...args);

const updates = new KeyedQueue();

/** Lets `change` edit a session file in place. Changes to one file are made one at a time. */
export function updateSessionStore<Result>(
  storePath: string,
  change: (store: Fields) => Awaitable<Result>,
): Promise<Result> {
  return updates.enqueue(storePath, async () => {
    const store = loadSessionStore(storePath);
    const result = await change(store);
    await saveSessionStore(storePath, store);
    return result;
  });
}
