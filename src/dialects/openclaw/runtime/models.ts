import { requireAgent } from "../../../agent/agents.ts";
import { Problem } from "../../../core/errors.ts";
import { type Message, noUsage, textOf } from "../../../core/messages.ts";
import type { Fields } from "../../../core/values.ts";
import { refOf } from "../../../models/model.ts";
import type { PluginLink } from "../../link.ts";

export interface ProviderAuth {
  apiKey?: string;
  mode: string;
  source: string;
}

type AuthOfModel = (params: { model: { provider: string } }) => Promise<ProviderAuth>;

export interface ModelAuthRuntime {
  resolveApiKey(providerId: string): Promise<string | undefined>;
  resolveApiKeyForProvider(params: { provider: string }): Promise<ProviderAuth>;
  getApiKeyForModel: AuthOfModel;
  /** After the provider has exchanged the key for a token. */
  getRuntimeAuthForModel(params: {
    model: { provider: string; id: string };
  }): Promise<Partial<ProviderAuth> & { baseUrl: string }>;
}

export function modelAuthRuntime({ host }: PluginLink): ModelAuthRuntime {
  async function requireAuth({ provider }: { provider: string }): Promise<ProviderAuth> {
    const { apiKey, mode = "", source = "" } = await host.capabilities.accessTo(provider);
    if (apiKey) return { apiKey, mode: mode.replace("_", "-"), source };
    throw new Problem("UNAUTHORIZED", `There is no key for the provider "${provider}"`, {
      fix: "Run `pulseclaw onboard`.",
    });
  }
  return {
    resolveApiKey: async (providerId) => (await host.capabilities.accessTo(providerId)).apiKey,
    resolveApiKeyForProvider: requireAuth,
    getApiKeyForModel: ({ model }) => requireAuth(model),
    getRuntimeAuthForModel: ({ model }) => host.models.requestAuth(refOf(model)),
  };
}

interface CompletionParams {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  systemPrompt?: string;
  model?: string;
  agentId?: string;
  maxTokens?: number;
  temperature?: number;
  reasoning?: string;
  signal?: AbortSignal;
}

export interface LlmRuntime {
  complete(params: CompletionParams): Promise<{ text: string; provider: string; model: string } & Fields>;
}

function asMessage({ role, content }: CompletionParams["messages"][number]): Message {
  const timestamp = Date.now();
  if (role !== "assistant") return { role: "user", content, timestamp };
  const origin = { api: "", provider: "", model: "", usage: noUsage() };
  return { role, content: [{ type: "text", text: content }], ...origin, stopReason: "stop", timestamp };
}

export function llmRuntime(link: PluginLink): LlmRuntime {
  return {
    async complete({ messages, systemPrompt, model, maxTokens, temperature, reasoning: thinking, signal, ...rest }) {
      const agentId = requireAgent(link.config(), rest.agentId).id;
      const system = [systemPrompt, ...messages.map(({ role, content }) => role === "system" && content)];
      const answer = await link.host.models.complete({
        ...{ agentId, model, maxTokens, temperature, thinking, signal },
        systemPrompt: system.filter(Boolean).join("\n\n") || undefined,
        messages: messages.filter(({ role }) => role !== "system").map(asMessage),
      });
      const { input, output, cacheRead, cacheWrite, totalTokens, cost } = answer.usage;
      const usage = {
        inputTokens: input,
        outputTokens: output,
        cacheReadTokens: cacheRead,
        cacheWriteTokens: cacheWrite,
        totalTokens,
        costUsd: cost.total,
      };
      return {
        text: textOf(answer),
        provider: answer.provider,
        model: answer.model,
        stopReason: answer.stopReason,
        agentId,
        usage,
      };
    },
  };
}
