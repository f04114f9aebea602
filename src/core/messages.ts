import type { Fields } from "./values.ts";

// A transcript has the shapes of the pi-ai library, which plugins expect in their hooks and streams.

export interface TextPart {
  type: "text";
  text: string;
  textSignature?: string;
}

export interface ImagePart {
  type: "image";
  /** Base64. */
  data: string;
  mimeType: string;
}

export interface ThinkingPart {
  type: "thinking";
  thinking: string;
  /** Whatever the provider needs to accept this part back. */
  thinkingSignature?: string;
  redacted?: boolean;
}

export interface ToolCallPart {
  type: "toolCall";
  id: string;
  name: string;
  arguments: Fields;
  thoughtSignature?: string;
  /** What the model sent, when that was not a JSON object. Such a call is answered with an error and never run. */
  malformedArguments?: string;
}

export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  totalTokens: number;
  cost: { input: number; output: number; cacheRead: number; cacheWrite: number; total: number };
}

export interface UserMessage {
  role: "user";
  content: string | (TextPart | ImagePart)[];
  timestamp: number;
}

export interface AssistantMessage {
  role: "assistant";
  content: (TextPart | ThinkingPart | ToolCallPart)[];
  api: string;
  provider: string;
  model: string;
  usage: Usage;
  stopReason: "stop" | "length" | "toolUse" | "error" | "aborted";
  errorMessage?: string;
  timestamp: number;
}

export interface ToolResultMessage {
  role: "toolResult";
  toolCallId: string;
  toolName: string;
  content: (TextPart | ImagePart)[];
  details?: unknown;
  isError: boolean;
  timestamp: number;
}

export type Message = UserMessage | AssistantMessage | ToolResultMessage;

/** What the assistant or a command says to a person. */
export interface Reply {
  text?: string;
  /** URLs, or files in the workspace or the media folder. */
  mediaUrls?: string[];
  /** Rows of buttons. Pressing one sends its `data` back as a message. */
  buttons?: { text: string; data: string }[][];
  replyToId?: string;
  audioAsVoice?: boolean;
  isError?: boolean;
  /** Fields that only one channel understands, by channel id. */
  channelData?: Fields;
}

export function textOf({ content }: { content: Message["content"] }): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export function noUsage(): Usage {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0, cost };
}

/** An answer that no model of ours gave. */
export function writtenAnswer(content: TextPart[], author: string): AssistantMessage {
  const source = { api: author, provider: author, model: author };
  return { role: "assistant", content, ...source, usage: noUsage(), stopReason: "stop", timestamp: Date.now() };
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = noUsage();
  for (const key of ["input", "output", "cacheRead", "cacheWrite"] as const) {
    sum[key] = a[key] + b[key];
    sum.cost[key] = a.cost[key] + b.cost[key];
  }
  sum.totalTokens = a.totalTokens + b.totalTokens;
  sum.cost.total = a.cost.total + b.cost.total;
  return sum;
}
