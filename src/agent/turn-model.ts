import type { Caller } from "../core/caller.ts";
import { fire } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { defaultModelRef, resolveOrFallBack } from "../models/choose.ts";
import type { Session } from "../store/sessions.ts";

export type TurnModel = Awaited<ReturnType<typeof resolveOrFallBack>>;

/** The model that the session was given with `/model`, or else its agent's. */
export async function sessionModelRef(host: Host, agentId: string, session?: Session): Promise<string | undefined> {
  return session?.settings.model ?? (await defaultModelRef(host, agentId));
}

/** The model for one turn: a hook's choice, else the request's, else the session's. Nothing if none is set up. */
export async function chooseModel(
  host: Host,
  caller: Caller,
  session: Session,
  { prompt, model }: { prompt: string; model?: string },
): Promise<TurnModel | undefined> {
  const usual = model ?? (await sessionModelRef(host, caller.agentId, session));
  const { providerOverride, modelOverride } = (await fire(host, "beforeModelResolve", { prompt }, caller)) ?? {};
  const [provider, id] = usual?.split(/\/(.*)/) ?? [];
  let ref = usual;
  if (providerOverride) ref = `${providerOverride}/${modelOverride ?? id}`;
  else if (modelOverride)
    ref = modelOverride.includes("/") || !provider ? modelOverride : `${provider}/${modelOverride}`;
  return ref === undefined ? undefined : resolveOrFallBack(host, ref, caller.agentId);
}
