import { EventStream } from "@earendil-works/pi-ai/utils/event-stream";
import { messageOf } from "../../../core/errors.ts";
import type { AssistantMessage } from "../../../core/messages.ts";
import type { Fields } from "../../../core/values.ts";
import type { Answer, Delta, Failure, ModelRequest } from "../../../models/model.ts";
import { emptyAnswer, failedAnswer, hasFailed } from "../../../models/protocols/draft.ts";
import { sendRequest } from "../../../models/protocols/send.ts";
import { parseThinkingLevel } from "../../../models/thinking.ts";
import type {
  AnswerStream,
  ProviderContext,
  ProviderPlugin,
  StreamEvent,
  StreamFn,
  StreamOptions,
} from "../../../sdk/providers/types.ts";

const answerIn = ({ type, message, error }: StreamEvent): Answer | undefined =>
  type === "done" ? message : type === "error" ? error : undefined;

/** Makes a request, and tells of it in the events that plugins know from the pi-ai library. */
function streamOf(request: ModelRequest): Required<AnswerStream> {
  const stream = new EventStream<StreamEvent & Fields, AssistantMessage>(
    (event) => answerIn(event) !== undefined,
    (event) => answerIn(event) as Answer,
  );
  const partial = emptyAnswer(request.model);
  const emit = (type: string, fields?: Fields): void =>
    stream.push({ type, contentIndex: partial.content.length - 1, partial, ...fields });
  const endPart = (): void => {
    const part = partial.content.at(-1);
    if (part?.type === "text") emit("text_end", { content: part.text });
    if (part?.type === "thinking") emit("thinking_end", { content: part.thinking });
  };
  const onDelta = ({ type, text }: Delta): void => {
    if (partial.content.at(-1)?.type !== type) {
      endPart();
      partial.content.push(type === "text" ? { type, text: "" } : { type, thinking: "" });
      emit(`${type}_start`);
    }
    const part = partial.content.at(-1);
    if (part?.type === "text") part.text += text;
    if (part?.type === "thinking") part.thinking += text;
    emit(`${type}_delta`, { delta: text });
  };
  const finish = (answer: Answer): void => {
    if (hasFailed(answer)) {
      stream.push({ type: "error", reason: answer.stopReason, error: answer });
      return;
    }
    endPart();
    for (const toolCall of answer.content.filter((part) => part.type === "toolCall")) {
      partial.content.push(toolCall);
      emit("toolcall_start");
      emit("toolcall_delta", { delta: JSON.stringify(toolCall.arguments) });
      emit("toolcall_end", { toolCall });
    }
    stream.push({ type: "done", reason: answer.stopReason, message: answer });
  };
  stream.push({ type: "start", partial });
  sendRequest({ ...request, onDelta }).then(finish, (error: unknown) =>
    finish(failedAnswer(request.model, messageOf(error))),
  );
  return stream;
}

/** What a wrapper is given to wrap. Whatever it does not pass on is taken from the request at hand. */
export function streamFnOver(
  request: Omit<ModelRequest, "model">,
): (...args: Parameters<StreamFn>) => Required<AnswerStream> {
  return (model, context, options = {}) => {
    const { systemPrompt, messages, tools = [] } = context ?? request;
    const { apiKey = request.apiKey, signal = request.signal, headers, reasoning, onPayload, ...params } = options;
    return streamOf({
      ...request,
      model: { ...model, headers: { ...model.headers, ...headers } },
      systemPrompt,
      messages,
      tools,
      apiKey,
      signal,
      thinking: "reasoning" in options ? (parseThinkingLevel(reasoning) ?? "off") : request.thinking,
      params: { ...request.params, ...params },
      onPayload: onPayload && ((payload) => onPayload(payload, model)),
    });
  };
}

async function answerFrom(stream: AnswerStream, { model, onDelta }: ModelRequest): Promise<Answer> {
  let last: Answer | undefined;
  for await (const event of stream) {
    if (event.type === "text_delta") onDelta?.({ type: "text", text: event.delta ?? "" });
    if (event.type === "thinking_delta") onDelta?.({ type: "thinking", text: event.delta ?? "" });
    last = answerIn(event) ?? last;
  }
  if (!last) return failedAnswer(model, "its plugin's stream ended without an answer");
  return { ...emptyAnswer(model), ...((await stream.result?.()) ?? last) };
}

/** A plugin's own transport reports only words, which the vendors' SDKs begin with the HTTP status. */
function failureIn(errorMessage: string): Failure {
  const status = Number(/^(?:HTTP )?([45]\d\d)\b/.exec(errorMessage)?.[1]) || undefined;
  return { kind: "refused", status, transient: status === 429 || (status ?? 0) >= 500 };
}

/** Sends a request by way of the hooks with which a provider shapes it. */
export async function sendThrough(
  provider: ProviderPlugin,
  shared: ProviderContext,
  asked: ModelRequest,
): Promise<Answer> {
  const model = structuredClone(asked.model);
  const { thinking, apiKey, signal, sessionId, systemPrompt, messages } = asked;
  const given = {
    ...shared,
    modelId: model.id,
    model,
    modelApi: model.api,
    thinkingLevel: thinking,
    extraParams: asked.params,
  };
  const params = provider.prepareExtraParams?.(given) ?? asked.params;
  const context = { ...given, extraParams: params };
  const tools = provider.normalizeToolSchemas?.({ ...context, tools: asked.tools }) ?? asked.tools;
  const inner = provider.createStreamFn?.(context) ?? streamFnOver({ ...asked, params, tools });
  const streamFn = provider.wrapStreamFn?.({ ...context, streamFn: inner }) ?? inner;

  const options: StreamOptions = {
    ...params,
    apiKey,
    signal,
    sessionId,
    reasoning: thinking === "off" ? undefined : thinking,
  };
  const answer = await answerFrom(
    await streamFn(model, { systemPrompt, messages: [...messages], tools }, options),
    asked,
  );
  if (!hasFailed(answer)) return answer;
  const { errorMessage = "", failure = failureIn(errorMessage) } = answer;
  const isOverflow = provider.matchesContextOverflowError?.({ ...context, errorMessage });
  return { ...answer, failure: isOverflow ? { kind: "overflow", transient: false } : failure };
}
