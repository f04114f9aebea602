// The gateway's models, for a plugin's own questions. The gateway makes the request, with its keys and retries.

import { messageOf } from "../../core/errors.ts";
import { type AssistantMessage, textOf } from "../../core/messages.ts";
import { currentLink } from "../../dialects/link.ts";
import { failedAnswer } from "../../models/protocols/draft.ts";
import { modelKey } from "./model-refs.ts";
import type { ModelCatalogEntry, ProviderRuntimeModel, StreamContext, StreamOptions } from "./types.ts";

export interface PreparedModel {
  selection: { provider: string; modelId: string };
  model: ProviderRuntimeModel;
  auth: { apiKey?: string; mode?: string; source?: string };
}

export const extractAssistantText = (message: AssistantMessage): string => textOf(message);

/** Every model that can be chosen now. */
export const loadModelCatalog = (): Promise<ModelCatalogEntry[]> => currentLink().host.models.list();

export async function prepareSimpleCompletionModelForAgent(wanted: {
  agentId?: string;
  modelRef?: string;
}): Promise<PreparedModel | { error: string }> {
  const { host } = currentLink();
  try {
    const model = await host.models.describe(wanted.modelRef, wanted.agentId);
    if (!model) return { error: "No model is set up." };
    const { apiKey, mode, source } = await host.capabilities.accessTo(model.provider);
    return { selection: { provider: model.provider, modelId: model.id }, model, auth: { apiKey, mode, source } };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** A failure is an answer too, with a `stopReason` of `error`. */
export function completeWithPreparedSimpleCompletionModel(call: {
  model: ProviderRuntimeModel;
  context: StreamContext;
  options?: StreamOptions;
}): Promise<AssistantMessage> {
  const {
    model,
    context: { systemPrompt, messages, tools },
  } = call;
  const { maxTokens, temperature, signal, reasoning: thinking } = call.options ?? {};
  return currentLink()
    .host.models.complete({
      ...{ systemPrompt, messages, tools, maxTokens, temperature, signal, thinking },
      model: modelKey(model.provider, model.id),
      noFallback: true,
    })
    .catch((error: unknown) => failedAnswer(model, messageOf(error)));
}
