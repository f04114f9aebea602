import { fromRuntime } from "../runtime-members.ts";

export const ensureAgentWorkspace = fromRuntime("agent", "ensureAgentWorkspace");
export const resolveAgentDir = fromRuntime("agent", "resolveAgentDir");
export const resolveAgentIdentity = fromRuntime("agent", "resolveAgentIdentity");
export const resolveAgentTimeoutMs = fromRuntime("agent", "resolveAgentTimeoutMs");
export const resolveAgentWorkspaceDir = fromRuntime("agent", "resolveAgentWorkspaceDir");
export const resolveThinkingDefault = fromRuntime("agent", "resolveThinkingDefault");
export const runEmbeddedAgent = fromRuntime("agent", "runEmbeddedAgent");
export const runEmbeddedPiAgent = fromRuntime("agent", "runEmbeddedPiAgent");
