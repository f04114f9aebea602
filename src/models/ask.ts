import { setTimeout as sleep } from "node:timers/promises";
import { backoffMs } from "../core/backoff.ts";
import type { Caller } from "../core/caller.ts";
import { formatDuration, untilAborted } from "../core/deadline.ts";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import { fire, hasHook } from "../core/hooks.ts";
import type { AssistantMessage, Message, Usage } from "../core/messages.ts";
import { CORE_ID } from "../core/scope.ts";
import { randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { configWithDefaults } from "../plugins/bundle-defaults.ts";
import { accessTo, forgetExchange } from "./access.ts";
import { defaultModelRef, fallbacksFor, noModel, resolveModel } from "./choose.ts";
import { explainFailure, isBadKey, isOverflow } from "./explain.ts";
import {
  type Answer,
  type Delta,
  type Model,
  type ModelRequest,
  refOf,
  type Sampling,
  type ToolSpec,
} from "./model.ts";
import { hasFailed } from "./protocols/draft.ts";
import { sendRequest } from "./protocols/send.ts";
import { callHook, ownerOf } from "./provider.ts";
import { Retelling } from "./retelling.ts";
import { defaultParams, modelOptions, retrySetting, thinkingDefault } from "./settings.ts";
import { nearestThinkingLevel, parseThinkingLevel, THINKING_LEVELS, type ThinkingLevel } from "./thinking.ts";

export interface Question {
  /** `provider/model` or an alias. Absent means the agent's default. */
  model?: string;
  /** Fails rather than let another model answer. */
  noFallback?: boolean;
  caller: Partial<Caller>;
  systemPrompt?: string;
  messages: Message[];
  tools?: ToolSpec[];
  thinking?: string;
  maxTokens?: number;
  temperature?: number;
  /** A model that lacks one of these refuses the question. */
  sampling?: Sampling;
  signal?: AbortSignal;
  onDelta?(delta: Delta): void;
}

export function thinkingLevelFor(host: Host, model: Model, agentId?: string, asked?: string): ThinkingLevel {
  const wanted = parseThinkingLevel(asked ?? thinkingDefault(configWithDefaults(host), agentId));
  if (asked !== undefined && !wanted) {
    throw new Problem("BAD_INPUT", `There is no thinking level "${asked}"`, {
      fix: `Use one of: ${THINKING_LEVELS.join(", ")}.`,
    });
  }
  return nearestThinkingLevel(model, wanted ?? model.defaultThinking ?? "off");
}

function priced(usage: Usage, { cost: base }: Model): Usage {
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  const rates = base.tiers?.findLast(({ inputTokensAbove }) => prompt > inputTokensAbove) ?? base;
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  for (const kind of ["input", "output", "cacheRead", "cacheWrite"] as const) {
    cost[kind] = (usage[kind] * rates[kind]) / 1e6;
    cost.total += cost[kind];
  }
  return {
    ...usage,
    totalTokens: prompt + usage.output,
    cost: usage.cost.total > 0 && cost.total === 0 ? usage.cost : cost,
  };
}

/** A model may have nothing to add to a tool's result. To a message, an empty answer would look like no answer at all. */
function unlessEmpty(answer: Answer, { messages, params }: ModelRequest): Answer {
  const saysSomething = answer.content.some(
    (part) => part.type === "toolCall" || (part.type === "text" && part.text.trim()),
  );
  if (saysSomething || hasFailed(answer) || messages.at(-1)?.role !== "user") return answer;
  // Whoever set a limit or a stop sequence knows why.
  const isCutOff = answer.stopReason === "length";
  if (isCutOff ? params.maxTokens : params.stop?.length) return answer;
  const errorMessage = isCutOff ? "it used up its tokens before it began to answer" : "its answer was empty";
  return { ...answer, stopReason: "error", errorMessage, failure: { kind: "refused", transient: !isCutOff } };
}

/** One attempt, as the turn's trace and the observing hooks see it. */
async function attempt(host: Host, request: ModelRequest, caller: Partial<Caller>): Promise<Answer> {
  const { model } = request;
  const owner = ownerOf(host, model.provider);
  const end = host.activity.begin(caller, "model", refOf(model), owner?.scope.id ?? CORE_ID);
  const { runId = "", sessionId = "" } = caller;
  const isObserved = hasHook(host, "modelCallStarted") || hasHook(host, "modelCallEnded");
  const event = isObserved && { runId, sessionId, provider: model.provider, model: model.id, callId: randomId() };
  if (event) void fire(host, "modelCallStarted", event, caller);
  const startedAt = performance.now();
  let error: string | undefined;
  try {
    const answer = unlessEmpty((await callHook(owner, "send", request)) ?? (await sendRequest(request)), request);
    if (hasFailed(answer)) error = answer.errorMessage ?? answer.stopReason;
    return answer;
  } catch (thrown) {
    error = messageOf(thrown);
    throw thrown;
  } finally {
    end?.(error ? "failed" : "ok", error && host.log.redact(error));
    const durationMs = performance.now() - startedAt;
    if (event)
      void fire(host, "modelCallEnded", { ...event, durationMs, outcome: error ? "error" : "completed" }, caller);
  }
}

/** How long to wait before the next attempt, if there is to be one. */
function retryDelayMs(host: Host, answer: Answer, attemptsMade: number): number | undefined {
  const { attempts, minDelayMs, maxDelayMs } = retrySetting(configWithDefaults(host));
  if (!answer.failure?.transient || attemptsMade >= attempts || isOverflow(answer)) return undefined;
  const delayMs = answer.failure.retryAfterMs ?? backoffMs(attemptsMade - 1, minDelayMs, maxDelayMs);
  return delayMs <= maxDelayMs ? delayMs : undefined;
}

async function askOne(host: Host, ref: string, question: Question, retelling?: Retelling): Promise<AssistantMessage> {
  const { caller, systemPrompt, messages, tools = [], sampling, signal } = question;
  const onDelta = retelling?.add.bind(retelling);
  const { agentId, sessionId } = caller;
  const model = await resolveModel(host, ref, agentId);
  const params = {
    ...defaultParams(host.config.current, agentId),
    ...modelOptions(host.config.current, agentId)[refOf(model)]?.params,
    ...sampling,
  };
  if (question.temperature !== undefined) params.temperature = question.temperature;
  if (question.maxTokens !== undefined) params.maxTokens = question.maxTokens;
  if (params.maxTokens && model.api === "openai-codex-responses") {
    host.scope.warn(`${refOf(model)} takes no limit on an answer's length, so it may answer with more than maxTokens.`);
  }
  const thinking = thinkingLevelFor(host, model, agentId, question.thinking);
  const fixed = { systemPrompt, messages, tools, thinking, params, sampling, agentId, sessionId, signal, onDelta };
  for (let attemptsMade = 1; ; attemptsMade++) {
    const access = await accessTo(host, model);
    const { apiKey, baseUrl, idleTimeoutMs } = access;
    signal?.throwIfAborted();
    retelling?.startAttempt();
    const answer = await attempt(
      host,
      { ...fixed, model: { ...model, id: model.upstreamId ?? model.id, baseUrl }, apiKey, idleTimeoutMs },
      caller,
    );
    if (!hasFailed(answer)) return { ...answer, usage: priced(answer.usage, model) };
    signal?.throwIfAborted();
    if (isBadKey(answer) && forgetExchange(host, model) && attemptsMade === 1) continue;
    const delayMs = retryDelayMs(host, answer, attemptsMade);
    if (delayMs === undefined) throw await explainFailure(host, model, access, answer);
    host.log.write("warn", "models", [
      `${refOf(model)}: ${answer.errorMessage}. Trying again in ${formatDuration(delayMs)}.`,
    ]);
    await sleep(delayMs, undefined, { signal });
  }
}

async function askInTurn(host: Host, question: Question): Promise<AssistantMessage> {
  const retelling = question.onDelta && new Retelling(question.onDelta);
  const { caller, noFallback } = question;
  const wanted = question.model ?? (await defaultModelRef(host, caller.agentId));
  if (!wanted) throw noModel();
  const problems: Problem[] = [];
  for (const ref of [wanted, ...(noFallback ? [] : fallbacksFor(host, wanted, caller.agentId))]) {
    const last = problems.at(-1);
    if (last) host.log.write("warn", "models", [`${last.message} Falling back to ${ref}.`]);
    try {
      const answer = await askOne(host, ref, question, retelling);
      retelling?.finish();
      return answer;
    } catch (error) {
      if (!isProblem(error) || ["LIMIT_EXCEEDED", "BAD_INPUT"].includes(error.code)) throw error;
      problems.push(error);
    }
  }
  const [first, ...others] = problems as [Problem, ...Problem[]];
  if (others.length === 0) throw first;
  throw new Problem(first.code, problems.map(({ message }) => message).join("\n"));
}

/** The one way to a model: chooses it, retries, falls back and prices the answer. Rejects with a `Problem`. */
export async function askModel(host: Host, question: Question): Promise<AssistantMessage> {
  const { signal } = question;
  try {
    const answer = askInTurn(host, question);
    return await (signal ? untilAborted(answer, signal) : answer);
  } catch (cause) {
    throw signal?.aborted ? new Problem("CANCELLED", "The request to the model was stopped.", { cause }) : cause;
  }
}
