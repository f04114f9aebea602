import type { AssistantMessage, Message } from "../core/messages.ts";
import type { Awaitable, Fields } from "../core/values.ts";
import type { ThinkingLevel } from "./thinking.ts";

/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** A model with all that it takes to call it, except the key. Plain data, in the shape that pi-ai gave it. */
export interface Model {
  provider: string;
  id: string;
  /** What its server calls it, where a plugin says that this is not its id. */
  upstreamId?: string;
  name: string;
  /** The protocol. */
  api: string;
  baseUrl: string;
  reasoning: boolean;
  input: string[];
  cost: Rates & { tiers?: (Rates & { inputTokensAbove: number })[] };
  contextWindow: number;
  maxTokens: number;
  headers?: Record<string, string>;
  /** Where its server departs from the protocol. */
  compat?: Fields;
  /** What the vendor calls each level. `null` is a level that the model lacks. */
  thinkingLevelMap?: Partial<Record<ThinkingLevel, string | null>>;
  defaultThinking?: ThinkingLevel;
  /** Whether its provider counts it among its current models. */
  modern?: boolean;
}

export interface ToolSpec {
  name: string;
  description: string;
  parameters: object;
}

export interface Delta {
  type: "text" | "thinking";
  text: string;
}

export interface Sampling {
  temperature?: number;
  topP?: number;
  topK?: number;
  stop?: string[];
  seed?: number;
  frequencyPenalty?: number;
  presencePenalty?: number;
  logitBias?: Record<string, number>;
}

/** The per-model `params` of the config. Those not named here are for provider plugins to read. */
export interface ModelParams extends Fields, Sampling {
  maxTokens?: number;
  cacheRetention?: "none" | "short" | "long";
  /** Laid over the request's body. */
  extra_body?: Fields;
}

/** One attempt at one model. */
export interface ModelRequest {
  model: Model;
  apiKey?: string;
  systemPrompt?: string;
  messages: Message[];
  tools: ToolSpec[];
  thinking: ThinkingLevel;
  params: ModelParams;
  /** Those of `params` that a client asked for, which must not be left out. */
  sampling?: Sampling;
  agentId?: string;
  sessionId?: string;
  /** How long the server may say nothing. */
  idleTimeoutMs: number;
  signal?: AbortSignal;
  onDelta?(delta: Delta): void;
  /** Sees the body before it is sent, and may change it or return another. */
  onPayload?(body: Fields): Awaitable<unknown>;
}

export interface Failure {
  /** The server said no, found the prompt too long, could not be reached, or stopped in the middle of an answer. */
  kind: "refused" | "overflow" | "unreachable" | "cut";
  status?: number;
  retryAfterMs?: number;
  /** Whether the same request may well succeed in a moment. */
  transient: boolean;
}

/** What an attempt comes to. A failure is data, so that it survives plugins' stream wrappers and process boundaries. */
export type Answer = AssistantMessage & { failure?: Failure };

export const refOf = ({ provider, id }: Pick<Model, "provider" | "id">): string => `${provider}/${id}`;
