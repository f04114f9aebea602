import { Problem } from "../../core/errors.ts";
import { type AssistantMessage, type Message, noUsage, textOf } from "../../core/messages.ts";
import { type Awaitable, type Fields, randomId } from "../../core/values.ts";
import type { Answer, ModelRequest } from "../../models/model.ts";
import type { ModelProvider } from "../../models/provider.ts";

const PROVIDER = "scripted";
export const SCRIPTED_MODEL = `${PROVIDER}/model`;

/** What the model was asked. */
export interface SeenRequest {
  systemPrompt: string;
  messages: Message[];
  /** The text of the last message: what the user said, or what a tool answered. */
  lastText: string;
  tools: string[];
}

/** A text, a call of a tool, or a refusal by the model's server. */
export type ModelAnswer = string | { tool: string; params?: Fields } | Error;
export type ScriptStep = ModelAnswer | ((request: SeenRequest) => Awaitable<ModelAnswer>);

export interface ScriptedModel {
  /** Adds answers to the script. Each request takes the next one. */
  script(...steps: ScriptStep[]): void;
  readonly requests: SeenRequest[];
}

/** `onFault` hears what is wrong with the script itself, which the gateway would report as a failure of the model. */
export function scriptModel(onFault: (error: unknown) => void): { model: ScriptedModel; provider: ModelProvider } {
  const steps: ScriptStep[] = [];
  const requests: SeenRequest[] = [];

  async function nextAnswer(request: SeenRequest): Promise<ModelAnswer> {
    const step = steps.shift();
    if (step !== undefined) return typeof step === "function" ? step(request) : step;
    throw new Problem("NOT_CONFIGURED", `The model has no answer left for ${JSON.stringify(request.lastText)}`, {
      fix: "Give it one with host.model.script().",
    });
  }

  async function send({ model, systemPrompt = "", messages, tools, onDelta }: ModelRequest): Promise<Answer> {
    const lastText = textOf(messages.at(-1) ?? { content: "" });
    const request = { systemPrompt, messages: [...messages], lastText, tools: tools.map(({ name }) => name) };
    requests.push(request);
    const answer = await nextAnswer(request).catch((error: unknown) => {
      onFault(error);
      throw error;
    });
    if (typeof answer === "string") onDelta?.({ type: "text", text: answer });
    const origin = { api: model.api, provider: PROVIDER, model: model.id };
    return { role: "assistant", ...origin, usage: noUsage(), timestamp: Date.now(), ...bodyOf(answer) };
  }

  const entry = { baseUrl: "http://scripted.invalid", models: [{ id: "model", input: ["text", "image"] }] };
  return {
    model: { script: (...more) => void steps.push(...more), requests },
    provider: {
      ...{ id: PROVIDER, label: "Scripted", aliases: [], envVars: [], signIns: [] },
      catalog: { order: "simple", list: async () => ({ [PROVIDER]: entry }) },
      send,
    },
  };
}

function bodyOf(answer: ModelAnswer): Pick<AssistantMessage, "content" | "stopReason" | "errorMessage"> {
  if (typeof answer === "string") return { content: [{ type: "text", text: answer }], stopReason: "stop" };
  if (!("tool" in answer)) return { content: [], stopReason: "error", errorMessage: answer.message };
  const { tool: name, params = {} } = answer;
  return { content: [{ type: "toolCall", id: randomId(), name, arguments: params }], stopReason: "toolUse" };
}
