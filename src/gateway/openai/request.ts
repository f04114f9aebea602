import type { IncomingHttpHeaders } from "node:http";
import * as v from "valibot";
import { operatorCaller } from "../../agent/agents.ts";
import { paragraphs } from "../../agent/prompt.ts";
import type { Incoming } from "../../agent/respond.ts";
import { type Config, positiveInteger } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { type ImagePart, type Message, type TextPart, textOf, writtenAnswer } from "../../core/messages.ts";
import { listOf, randomId, valueAt } from "../../core/values.ts";
import type { Sampling } from "../../models/model.ts";

/** They are stored in one transaction, which holds up everything else. */
const MOST_MESSAGES = 50_000;

const Part = v.variant("type", [
  v.object({ type: v.picklist(["text", "input_text"]), text: v.string() }),
  v.object({ type: v.literal("image_url"), image_url: v.object({ url: v.string() }) }),
]);

const unsupported = (isDefault: (value: unknown) => boolean, why: string): v.GenericSchema =>
  v.nullish(v.custom(isDefault, `is not supported: ${why}`));

const refused = (why: string): v.GenericSchema => unsupported(() => false, why);
const isEmptyList = (list: unknown): boolean => Array.isArray(list) && list.length === 0;
const number = (least: number, most: number) => v.nullish(v.pipe(v.number(), v.minValue(least), v.maxValue(most)));

const OWN_TOOLS = "the agent uses its plugins' tools";
const ONLY_TEXT = "the answer is only text";
const USE_EXTRA_BODY = "set it in the model's params.extra_body";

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
  temperature: number(0, 2),
  top_p: number(0, 1),
  top_k: v.nullish(v.pipe(v.number(), v.integer())),
  stop: v.nullish(v.union([v.string(), v.array(v.string())])),
  seed: v.nullish(v.pipe(v.number(), v.integer())),
  frequency_penalty: number(-2, 2),
  presence_penalty: number(-2, 2),
  logit_bias: v.nullish(v.record(v.string(), v.number())),
  reasoning_effort: v.nullish(v.string()),
  tool_choice: v.nullish(v.picklist(["auto", "none"])),
  max_tokens: v.nullish(positiveInteger),
  max_completion_tokens: v.nullish(positiveInteger),
  n: unsupported((n) => n === 1, "a turn has one answer"),
  tools: unsupported(isEmptyList, OWN_TOOLS),
  functions: unsupported(isEmptyList, OWN_TOOLS),
  function_call: unsupported((choice) => choice === "auto", OWN_TOOLS),
  web_search_options: refused(OWN_TOOLS),
  logprobs: unsupported((isOn) => !isOn, ONLY_TEXT),
  top_logprobs: unsupported((count) => !count, ONLY_TEXT),
  modalities: unsupported((kinds) => String(kinds) === "text", ONLY_TEXT),
  audio: refused(ONLY_TEXT),
  verbosity: unsupported((level) => level === "medium", USE_EXTRA_BODY),
  ...v.entriesFromList(
    ["min_p", "top_a"],
    unsupported((value) => value === 0, USE_EXTRA_BODY),
  ),
  ...v.entriesFromList(
    ["typical_p", "repetition_penalty", "repeat_penalty"],
    unsupported((value) => value === 1, USE_EXTRA_BODY),
  ),
  response_format: unsupported((format) => valueAt(format, ["type"]) === "text", "use the llm-task tool"),
});

type Completion = v.InferOutput<typeof Completion>;
type SentMessage = Completion["messages"][number];

export interface CompletionRequest {
  model: string;
  stream: boolean;
  includeUsage: boolean;
  incoming: Omit<Incoming, "isAuthorized">;
}

/** Turns a chat completion request into a message for an agent. */
export function parseCompletion(config: Config, body: unknown, headers: IncomingHttpHeaders): CompletionRequest {
  if (listOf(valueAt(body, ["messages"])).length > MOST_MESSAGES) {
    throw new Problem("BAD_INPUT", `A request may have ${MOST_MESSAGES} messages`, { fix: "Leave out the oldest." });
  }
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
      thinking: request.reasoning_effort ?? undefined,
      noTools: request.tool_choice === "none",
      sampling: samplingOf(request),
      maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
    },
  };
}

/** Many clients send every field. A value that means "as usual" undoes the config's, and is not passed on. */
function samplingOf(request: Completion): Sampling {
  const given = <Value>(key: keyof Sampling, value: Value | null | undefined, isUsual?: (value: Value) => boolean) =>
    value === undefined || value === null ? {} : { [key]: isUsual?.(value) ? undefined : value };
  return {
    ...given("temperature", request.temperature),
    ...given("topP", request.top_p, (share) => share === 1),
    ...given("topK", request.top_k, (count) => count <= 0),
    ...given("stop", request.stop ? listOf(request.stop) : undefined, isEmptyList),
    ...given("seed", request.seed),
    ...given("frequencyPenalty", request.frequency_penalty, (penalty) => penalty === 0),
    ...given("presencePenalty", request.presence_penalty, (penalty) => penalty === 0),
    ...given("logitBias", request.logit_bias, (biases) => isEmptyList(Object.keys(biases))),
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
