import { Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { allowListOf, isAllowedBy } from "./allow-list.ts";
import { canonicalRef, resolveModel } from "./choose.ts";
import { refOf } from "./model.ts";

/** The full reference of a model that someone in a chat, or a model, asks for. It must be one that the operator allows. */
export async function allowedModelRef(host: Host, written: string, agentId: string): Promise<string> {
  const ref = refOf(await resolveModel(host, written, agentId));
  const { entries, setting } = allowListOf(host.config.current, agentId);
  const allowed = [...new Set(entries.map((entry) => canonicalRef(host, entry, agentId)))];
  if (isAllowedBy(allowed, ref)) return ref;
  throw new Problem("REFUSED", `The model "${ref}" is not allowed`, {
    fix: `Use one of: ${allowed.join(", ")}. The operator can add it to agents.defaults.${setting}.`,
  });
}
