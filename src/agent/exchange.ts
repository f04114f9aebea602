import type { TurnEvent } from "../core/activity.ts";
import type { Caller } from "../core/caller.ts";
import { isProblem, Problem } from "../core/errors.ts";
import type { HookEvent } from "../core/hook-events.ts";
import { fire, hasHook } from "../core/hooks.ts";
import {
  type AssistantMessage,
  type Message,
  type ToolCallPart,
  type ToolResultMessage,
  textOf,
  type UserMessage,
} from "../core/messages.ts";
import type { Awaitable } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { askModel } from "../models/ask.ts";
import type { Session } from "../store/sessions.ts";
import { type OfferedTool, toolsFor } from "../tools/catalog.ts";
import { afterTurn, assembleContext, compactContext } from "./context/engine.ts";
import { remainsOf } from "./interrupted.ts";
import { runLoop } from "./loop.ts";
import { applyPromptHooks, baseSystemPrompt, paragraphs } from "./prompt.ts";
import { maxRounds } from "./settings.ts";
import { takeSystemEvents } from "./system-events.ts";
import { answerToolCall } from "./tool-step.ts";
import { writeTranscript } from "./transcript.ts";
import type { TurnRequest } from "./turn.ts";
import { chooseModel, type TurnModel } from "./turn-model.ts";

const MOST_REVISIONS = 3;

type TurnCaller = Caller & { runId: string; sessionId: string };

/** One turn's dealings with the model: it builds the prompt, and gives the loop its parts. */
export class Exchange {
  history: Message[] = [];
  /** What this turn adds, starting with the user's message as it is stored. */
  readonly messages: Message[] = [];
  readonly #host: Host;
  readonly #request: TurnRequest;
  readonly #caller: TurnCaller;
  readonly #session: Session;
  readonly #signal: AbortSignal;
  #model?: TurnModel;
  #tools: OfferedTool[] = [];
  #systemPrompt = "";
  /** The user's message with what hooks added, which the model sees in this turn only. */
  #shownPrompt?: UserMessage;
  /** Where the messages begin that the model sees after that one. A summary stands in for any between. */
  #shownFrom = 1;
  #systemEvents?: string;
  /** What the model has said of the answer that it is giving. */
  #spoken = "";
  #savedCount = 0;
  #revisions = 0;

  constructor(host: Host, request: TurnRequest, caller: TurnCaller, session: Session, signal: AbortSignal) {
    this.#host = host;
    this.#request = request;
    this.#caller = caller;
    this.#session = session;
    this.#signal = signal;
  }

  async run(): Promise<void> {
    await this.#prepare();
    try {
      await runLoop(this.messages, {
        maxRounds: maxRounds(this.#host.config.current, this.#caller.agentId),
        signal: this.#signal,
        ask: (messages) => this.#askWithRoom(messages),
        runTool: (call) => this.#runTool(call),
        review: (answer, messages) => this.#review(answer, messages),
        save: (messages) => this.#save(messages),
      });
    } catch (error) {
      const unsaved = this.messages.slice(this.#savedCount);
      const turn = { unsaved, spoken: this.#spoken, systemEvents: this.#systemEvents, caller: this.#caller };
      await writeTranscript(this.#host, this.#caller, this.#session, remainsOf(turn, error));
      throw error;
    }
    await afterTurn(this.#host, { ...this.#context(), history: this.history, newMessages: this.messages });
  }

  emit(event: TurnEvent): Awaitable<void> {
    this.#host.activity.emit("turn", event, this.#caller);
    return this.#request.onEvent?.(event);
  }

  modelEvent(): Omit<HookEvent<"modelCallStarted">, "callId"> {
    const { runId, sessionId } = this.#caller;
    return { runId, sessionId, provider: this.#model?.provider ?? "", model: this.#model?.id ?? "" };
  }

  #context(): Parameters<typeof assembleContext>[1] {
    const [session, caller, model, signal] = [this.#session, this.#caller, this.#model, this.#signal];
    return { session, caller, model, signal, prompt: this.#request.prompt };
  }

  async #prepare(): Promise<void> {
    const [host, caller, request] = [this.#host, this.#caller, this.#request];
    this.#model = await chooseModel(host, caller, this.#session, request);
    caller.model = this.#model && `${this.#model.provider}/${this.#model.id}`;
    this.#tools = request.noTools ? [] : await toolsFor(host, caller);
    const { messages: history, systemPromptAddition } = await assembleContext(host, this.#context());
    this.history = history;

    const base =
      request.systemPrompt ??
      (await baseSystemPrompt(
        host,
        caller,
        this.#tools.map(({ name }) => name),
      ));
    const usual = paragraphs(base, systemPromptAddition, request.extraSystemPrompt);
    const { prompt, systemPrompt } = await applyPromptHooks(host, caller, {
      prompt: request.prompt,
      systemPrompt: usual,
      history,
    });
    this.#systemPrompt = systemPrompt;

    const gate = await fire(host, "beforeAgentRun", { prompt, systemPrompt, messages: history }, caller);
    if (gate && gate.outcome !== "pass") throw new Problem("REFUSED", gate.message || "A plugin blocked this message.");

    const userMessage = await this.#userMessageMaker();
    this.messages.push(userMessage(request.prompt));
    this.#shownPrompt = userMessage(prompt);
    const input = { systemPrompt, prompt, historyMessages: history, imagesCount: request.images?.length ?? 0 };
    void fire(host, "llmInput", { ...this.modelEvent(), ...input }, caller);
  }

  /** Queued system events go before the user's text. Pictures go after it, in words for a model that cannot see. */
  async #userMessageMaker(): Promise<(text: string) => UserMessage> {
    const { images = [] } = this.#request;
    const isBlind = images.length > 0 && this.#model?.input.includes("image") === false;
    const { describeImages } = isBlind ? await import("../capabilities/attachments.ts") : {};
    const description = await describeImages?.(this.#host, images, this.#signal);
    this.#systemEvents = await takeSystemEvents(this.#host, this.#caller.sessionKey);
    return (said) => {
      const text = paragraphs(this.#systemEvents, said, description);
      const content = images.length > 0 && !isBlind ? [{ type: "text", text } as const, ...images] : text;
      return { role: "user", content, timestamp: Date.now() };
    };
  }

  /** When the conversation has outgrown the model's window, it is compacted and the model is asked once more. */
  async #askWithRoom(messages: readonly Message[]): Promise<AssistantMessage> {
    try {
      return await this.#ask(messages);
    } catch (error) {
      if (!isProblem(error, "LIMIT_EXCEEDED") || !(await compactContext(this.#host, this.#context()))) throw error;
      this.#rebase((await assembleContext(this.#host, this.#context())).messages);
      return this.#ask(messages);
    }
  }

  /** What this turn has saved is either at the end of the compacted history, or in its summary. */
  #rebase(compacted: Message[]): void {
    const startedAt = this.#savedCount > 0 && this.messages[0]?.timestamp;
    const start = compacted.findLastIndex(({ role, timestamp }) => role === "user" && timestamp === startedAt);
    this.history = start < 0 ? compacted : compacted.slice(0, start);
    if (start < 0) this.#shownFrom = Math.max(this.#savedCount, 1);
  }

  #ask(added: readonly Message[]): Promise<AssistantMessage> {
    this.#spoken = "";
    const messages = [...this.history, this.#shownPrompt as Message, ...added.slice(this.#shownFrom)];
    const { maxTokens, temperature, sampling, thinking = this.#session.settings.thinking } = this.#request;
    return askModel(this.#host, {
      ...{ messages, maxTokens, temperature, sampling, thinking },
      model: this.#caller.model,
      caller: this.#caller,
      systemPrompt: this.#systemPrompt,
      tools: this.#tools.map(({ name, tool }) => ({
        name,
        description: tool.description,
        parameters: tool.parameters,
      })),
      signal: this.#signal,
      onDelta: (delta) => {
        if (delta.type === "text") this.#spoken += delta.text;
        void this.emit(delta);
      },
    });
  }

  async #runTool(call: ToolCallPart): Promise<ToolResultMessage> {
    const { id, name } = call;
    await this.emit({ type: "toolStart", id, name, params: call.arguments });
    const result = await answerToolCall(this.#host, call, {
      caller: this.#caller,
      signal: this.#signal,
      offered: new Set(this.#tools.map((tool) => tool.name)),
      contextWindow: this.#model?.contextWindow ?? Number.POSITIVE_INFINITY,
    });
    void this.emit({ type: "toolEnd", id, name, result });
    return result;
  }

  async #review(answer: AssistantMessage, messages: readonly Message[]): Promise<string | undefined> {
    if (!hasHook(this.#host, "beforeAgentFinalize") || this.#revisions++ >= MOST_REVISIONS) return undefined;
    const draft = { lastAssistantMessage: textOf(answer), messages: [...this.history, ...messages, answer] };
    const verdict = await fire(this.#host, "beforeAgentFinalize", { ...this.modelEvent(), ...draft }, this.#caller);
    return verdict?.action === "revise" ? (verdict.reason ?? "Revise your answer.") : undefined;
  }

  async #save(messages: readonly Message[]): Promise<void> {
    await writeTranscript(this.#host, this.#caller, this.#session, messages.slice(this.#savedCount));
    this.#savedCount = messages.length;
    this.#spoken = "";
  }
}
