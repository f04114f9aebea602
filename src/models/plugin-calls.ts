import type { AssistantMessage } from "../core/messages.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { accessTo } from "./access.ts";
import { askModel, type Question } from "./ask.ts";
import { catalogOf } from "./catalog.ts";
import { defaultModelRef, isUsable, resolveModel } from "./choose.ts";
import type { Model } from "./model.ts";

/** One answer from a model, outside any session. Tools that it calls are not run. */
export function complete(
  { host }: Asker,
  { agentId, ...question }: Omit<Question, "caller"> & { agentId?: string },
): Promise<AssistantMessage> {
  return askModel(host, { ...question, caller: { origin: "plugin", agentId } });
}

/** A model by its reference, or the agent's default one. Its headers stay behind, since they may hold a key. */
export async function describe({ host }: Asker, ref?: string, agentId?: string): Promise<Model | undefined> {
  const wanted = ref ?? (await defaultModelRef(host, agentId));
  return wanted ? { ...(await resolveModel(host, wanted, agentId)), headers: undefined } : undefined;
}

/** The models whose providers can be called, with nothing of how they are reached. */
export async function list({
  host,
}: Asker): Promise<Pick<Model, "provider" | "id" | "name" | "reasoning" | "input" | "contextWindow">[]> {
  const catalog = await catalogOf(host);
  return [...catalog.models.values()]
    .filter(({ provider }) => isUsable(host, catalog, provider))
    .map(({ provider, id, name, reasoning, input, contextWindow }) => ({
      provider,
      id,
      name,
      reasoning,
      input,
      contextWindow,
    }));
}

/** What a request to the model would go out with, after its provider has exchanged the user's key. */
export async function requestAuth(
  { host }: Asker,
  ref: string,
): Promise<{ apiKey?: string; baseUrl: string; mode?: string; source?: string }> {
  const { key, apiKey, baseUrl } = await accessTo(host, await resolveModel(host, ref));
  return { apiKey, baseUrl, mode: key?.mode, source: key?.source };
}
