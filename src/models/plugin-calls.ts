import type { AssistantMessage } from "../core/messages.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { askModel, type Question } from "./ask.ts";
import { defaultModelRef, resolveModel } from "./choose.ts";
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
