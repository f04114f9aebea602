import type { TurnEvent } from "../core/activity.ts";
import type { Caller } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import { fire } from "../core/hooks.ts";
import {
  type AssistantMessage,
  addUsage,
  type ImagePart,
  type Message,
  noUsage,
  type Reply,
  textOf,
  type Usage,
} from "../core/messages.ts";
import { type Awaitable, listOf, randomId, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Sampling } from "../models/model.ts";
import { Exchange } from "./exchange.ts";
import { recoverTurn } from "./interrupted.ts";
import { paragraphs } from "./prompt.ts";
import { turnTimeoutSeconds } from "./settings.ts";
import { endIfStale, openSession } from "./transcript.ts";
import { turnsOf } from "./turns.ts";
import { rememberChat } from "./unprompted.ts";

export interface TurnOptions {
  images?: ImagePart[];
  /** The conversation so far, from a client that keeps its own. It counts only when the session is new. */
  earlier?: Message[];
  /** `provider/model`, or an alias. */
  model?: string;
  thinking?: string;
  maxTokens?: number;
  temperature?: number;
  sampling?: Sampling;
  /** In place of the usual system prompt. */
  systemPrompt?: string;
  extraSystemPrompt?: string;
  noTools?: boolean;
  /** The caller's run was begun before and cut off. If its answer was stored, the model is not asked again. */
  isRetry?: boolean;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** A tool waits for what this returns for its `toolStart`. */
  onEvent?(event: TurnEvent): Awaitable<void>;
}

export interface TurnRequest extends TurnOptions {
  caller: Caller;
  prompt: string;
}

export interface TurnResult extends Pick<Reply, "audioAsVoice"> {
  runId: string;
  sessionId: string;
  /** All that the model said to the user. */
  text: string;
  /** What tools made for the user, such as pictures and speech. */
  mediaUrls: string[];
  /** What the turn added to the session. */
  messages: Message[];
  usage: Usage;
  model: string;
  /** Whether the answer ends because it reached the most tokens that it could have. */
  isCutOff: boolean;
}

/** Has the agent answer a prompt, after any turn that its session is already in. */
export function runTurn(host: Host, request: TurnRequest): Promise<TurnResult> {
  const { caller, signal } = request;
  const timeoutMs = request.timeoutMs ?? turnTimeoutSeconds(host.config.current, caller.agentId) * 1000;
  return turnsOf(host).run(caller.sessionKey, { timeoutMs, signal }, (stop) => takeTurn(host, request, stop));
}

async function takeTurn(host: Host, request: TurnRequest, signal: AbortSignal): Promise<TurnResult> {
  const { sessionKey, runId = randomId() } = request.caller;
  const stored = request.isRetry && (await recoverTurn(host, sessionKey, runId));
  if (stored) return resultOf(runId, stored.sessionId, stored.messages);

  const startedAt = performance.now();
  await endIfStale(host, request.caller);
  const session = await openSession(host, request.caller, request.earlier);
  await rememberChat(host, session, request.caller);
  const caller = { ...request.caller, sessionId: session.id, runId };
  const exchange = new Exchange(host, request, caller, session, signal);
  const endStep = host.activity.begin(caller, "turn", caller.agentId, host.scope.id);

  const end = (error?: string): void => {
    endStep?.(error ? "failed" : "ok", error);
    void exchange.emit(error ? { type: "error", message: error } : { type: "end" });
    const messages = [...exchange.history, ...exchange.messages];
    const durationMs = performance.now() - startedAt;
    void fire(host, "agentEnd", { runId, messages, success: !error, error, durationMs }, caller);
  };
  try {
    void exchange.emit({ type: "start" });
    await exchange.run();
  } catch (error) {
    end(host.log.redact(messageOf(signal.reason ?? error)));
    throw error;
  }

  const result = resultOf(runId, session.id, exchange.messages);
  const answers = answersIn(result.messages);
  const output = { assistantTexts: textsOf(answers), lastAssistant: answers.at(-1) };
  const usage = { ...result.usage, total: result.usage.totalTokens };
  void fire(host, "llmOutput", { ...exchange.modelEvent(), ...output, usage }, caller);
  end();
  return result;
}

const answersIn = (messages: Message[]): AssistantMessage[] =>
  messages.filter((message) => message.role === "assistant");
const textsOf = (answers: AssistantMessage[]): string[] => answers.map(textOf).filter(Boolean);

function resultOf(runId: string, sessionId: string, messages: Message[]): TurnResult {
  const answers = answersIn(messages);
  const lastAssistant = answers.at(-1);
  const media = messages.flatMap((message) => listOf(valueAt(message, ["details", "media"]) as Reply | undefined));
  return {
    runId,
    sessionId,
    text: paragraphs(...textsOf(answers)),
    mediaUrls: media.flatMap(({ mediaUrls }) => listOf(mediaUrls)),
    audioAsVoice: media.some(({ audioAsVoice }) => audioAsVoice) || undefined,
    messages,
    usage: answers.map((answer) => answer.usage).reduce(addUsage, noUsage()),
    model: `${lastAssistant?.provider}/${lastAssistant?.model}`,
    isCutOff: lastAssistant?.stopReason === "length",
  };
}
