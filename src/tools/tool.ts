import type { Caller } from "../core/caller.ts";
import type { ApprovalDemand } from "../core/hook-events.ts";
import type { JsonSchema } from "../core/json-schema.ts";
import type { ImagePart, TextPart } from "../core/messages.ts";
import type { Awaitable, Fields } from "../core/values.ts";

export interface ToolResult {
  content: (TextPart | ImagePart)[];
  /** For programs. The model sees only `content`. */
  details?: unknown;
  isError?: boolean;
}

export interface ToolCall {
  id: string;
  caller: Caller;
  /** Aborted when the turn is stopped, the client leaves or the deadline passes. */
  signal: AbortSignal;
  onUpdate?(partial: ToolResult): void;
}

export interface Tool {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** Policy can name these as `group:NAME`. */
  groups?: string[];
  /** Offered only when the person behind the call is the operator or an approver. */
  ownerOnly?: boolean;
  timeoutMs?: number;
  /** For core tools that depend on the config or on a provider. Not proxied, so not for plugins. */
  isAvailable?(caller: Caller): boolean;
  /** Repairs the arguments before they are validated. */
  prepare?(params: Fields): Awaitable<Fields>;
  /** What a person must agree to before this call runs, if anything. */
  approval?(params: Fields, caller: Caller): Awaitable<ApprovalDemand | undefined>;
  run(params: Fields, call: ToolCall): Awaitable<ToolResult>;
}

/** One registration: fixed tools, or a factory that is asked for them on each turn. */
export interface ToolSource {
  /** The names, as far as they are known without calling a factory. */
  names: string[];
  /** What every name from the factory starts with, so that a call of any other tool need not wait for it. */
  prefix?: string;
  /** Hidden until an allow list names it. */
  optional?: boolean;
  tools: Tool[] | ((caller: Caller) => Awaitable<Tool[]>);
}

declare module "../core/registry.ts" {
  interface Contributions {
    tool: ToolSource;
  }
}

export function fixedTool(tool: Tool): ToolSource {
  return { names: [tool.name], tools: [tool] };
}

export function textResult(text: string, details?: unknown): ToolResult {
  return { content: [{ type: "text", text }], details };
}
