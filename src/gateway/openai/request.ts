import type { IncomingHttpHeaders } from "node:http";
import * as v from "valibot";
import { operatorCaller } from "../../agent/agents.ts";
import { paragraphs } from "../../agent/prompt.ts";
import type { Incoming } from "../../agent/respond.ts";
import { type Config, positiveInteger } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { type ImagePart, type Message, type TextPart, textOf, writtenAnswer } from "../../core/messages.ts";
import { randomId, valueAt } from "../../core/values.ts";

const Part = v.variant("type", [
  v.object({ type: v.picklist(["text", "input_text"]), text: v.string() }),
  v.object({ type: v.literal("image_url"), image_url: v.object({ url: v.string() }) }),
]);

const unsupported = (isDefault: (value: unknown) => boolean, why: string): v.GenericSchema =>
  v.nullish(v.custom(isDefault, `is not supported: ${why}`));

const Completion = v.object({
  model: v.optional(v.string(), "openclaw"),
  messages: v.array(
    v.object({
      role: v.picklist(["system", "developer", "user", "assistant"]),
      content: v.nullish(v.union([v.string(), v.array(Part)]), ""),
    }),
  ),
  user: v.nullish(v.string()),
  stream: v.nullish(v.boolean(), false),
  stream_options: v.nullish(v.object({ include_usage: v.optional(v.boolean()) })),
  temperature: v.nullish(v.number()),
  max_tokens: v.nullish(positiveInteger),
  max_completion_tokens: v.nullish(positiveInteger),
  n: unsupported((n) => n === 1, "a turn has one answer"),
  tools: unsupported((tools) => Array.isArray(tools) && tools.length === 0, "the agent uses its plugins' tools"),
  response_format: unsupported((format) => valueAt(format, ["type"]) === "text", "use the llm-task tool"),
});

type SentMessage = v.InferOutput<typeof Completion>["messages"][number];

export interface CompletionRequest {
  model: string;
  stream: boolean;
  includeUsage: boolean;
  incoming: Omit<Incoming, "isAuthorized">;
}

/** Turns a chat completion request into a message for an agent. */
export function parseCompletion(config: Config, body: unknown, headers: IncomingHttpHeaders): CompletionRequest {
  const request = parseInput(Completion, body, "The request");
  const header = (name: string): string | undefined => String(headers[`x-openclaw-${name}`] ?? "") || undefined;

  const isSystem = ({ role }: SentMessage): boolean => role === "system" || role === "developer";
  const conversation = request.messages.filter((message) => !isSystem(message));
  const turnStart = conversation.findLastIndex(({ role }) => role === "assistant") + 1;
  const parts = conversation.slice(turnStart).flatMap(partsOf);
  const [text, images] = [textOf({ content: parts }), parts.filter((part) => part.type === "image")];
  if (!text.trim() && images.length === 0) throw new Problem("BAD_INPUT", '"messages" must end with a user message.');

  const agentId = agentIdOf(request.model);
  const sessionKey = header("session-key") ?? (request.user ? `openai-user:${request.user}` : `openai:${randomId()}`);
  return {
    model: request.model,
    stream: request.stream,
    includeUsage: request.stream_options?.include_usage === true,
    incoming: {
      caller: operatorCaller(config, sessionKey, header("agent-id") ?? agentId, header("message-channel")),
      text,
      images,
      earlier: conversation.slice(0, turnStart).map(transcriptMessageOf),
      extraSystemPrompt: paragraphs(
        ...request.messages.filter(isSystem).map((each) => textOf({ content: partsOf(each) })),
      ),
      model: header("model"),
      temperature: request.temperature ?? undefined,
      maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
    },
  };
}

function agentIdOf(model: string): string | undefined {
  const match = /^(?:openclaw|pulseclaw|agent)(?:[/:](.+))?$/i.exec(model);
  if (match) return match[1] === "default" ? undefined : match[1];
  throw new Problem("BAD_INPUT", `"model" must be "openclaw" or "openclaw/AGENT", not "${model}"`, {
    fix: "To choose the model behind the agent, send the header x-openclaw-model.",
  });
}

function partsOf({ content }: SentMessage): (TextPart | ImagePart)[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.map((part) => {
    if (part.type !== "image_url") return { type: "text", text: part.text };
    const [prefix, mimeType] = /^data:(image\/[\w.+-]+);base64,/.exec(part.image_url.url) ?? [];
    if (prefix && mimeType) return { type: "image", mimeType, data: part.image_url.url.slice(prefix.length) };
    throw new Problem("BAD_INPUT", "An image must be sent as a base64 data URL. The gateway fetches no address.");
  });
}

function transcriptMessageOf(message: SentMessage): Message {
  const content = partsOf(message);
  if (message.role === "user") return { role: "user", content, timestamp: Date.now() };
  const text = content.filter((part) => part.type === "text");
  return writtenAnswer(text, "client");
}
