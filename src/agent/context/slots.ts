import type { Message } from "../../core/messages.ts";
import type { Fields } from "../../core/values.ts";

export interface EngineCall {
  sessionId: string;
  sessionKey: string;
  agentId: string;
  /** The history, from the last summary on. */
  messages: Message[];
  tokenBudget: number;
  model?: string;
  provider?: string;
}

export interface Assembled {
  messages: Message[];
  systemPromptAddition?: string;
}

/** Decides what a model sees of a session. */
export interface ContextEngine {
  id: string;
  /** Whether it keeps sessions within their budget. If not, the gateway summarises them first. */
  ownsCompaction(): Promise<boolean>;
  assemble(call: EngineCall & { prompt: string }): Promise<Assembled>;
  compact(call: EngineCall & { instructions?: string }): Promise<boolean>;
  afterTurn(call: EngineCall & { newMessages: Message[]; isHeartbeat: boolean }): Promise<void>;
  beforeSubagent(keys: { parentSessionKey: string; childSessionKey: string }): Promise<void>;
  afterSubagent(childSessionKey: string): Promise<void>;
}

/** How to save what matters of a conversation before it is summarised. */
export interface FlushPlan {
  prompt: string;
  systemPrompt?: string;
  /** The file in the workspace that the notes are added to. */
  relativePath: string;
  model?: string;
}

export interface MemoryHit {
  path: string;
  startLine: number;
  snippet: string;
}

export interface MemoryBackend {
  index(agentId: string): Promise<void>;
  status(agentId: string): Promise<Fields>;
  search(agentId: string, query: string, maxResults?: number): Promise<MemoryHit[]>;
}

declare module "../../core/registry.ts" {
  interface Contributions {
    contextEngine: ContextEngine;
    memoryFlush: { plan(): Promise<FlushPlan | undefined> };
    memoryBackend: MemoryBackend;
  }
}
