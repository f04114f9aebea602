import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as v from "valibot";
import { listAgents } from "../../../agent/agents.ts";
import { parseDocument } from "../../../config/document.ts";
import { isRecord, listOf, valueAt } from "../../../core/values.ts";
import { type Credential, credentialSchema, secretOf } from "../../../models/credentials.ts";
import { agentFoldersOf } from "./agent-folders.ts";
import type { Plan } from "./plan.ts";
import { referenceFor } from "./secret-store.ts";
import { machineState, readJson } from "./source.ts";

/** Each agent's profiles, the default agent's first. Newer versions share a store, which comes before those. */
function storesOf(plan: Plan): [agentId: string, store: unknown][] {
  const { source } = plan;
  const owned = agentFoldersOf(plan).flatMap(({ agentId, dir, database }) => {
    const file = path.join(dir, "auth-profiles.json");
    plan.skipped.add(file);
    const stored = source.tablesOf(database).rows("auth_profile_store");
    const stores = [...stored.map((row) => parseDocument(String(row.store_json), database)), readJson(file)];
    return stores.map((store): [string, unknown] => [agentId, store]);
  });
  return [[listAgents(source.config)[0].id, machineState(source, "authProfiles.store")], ...owned];
}

export function planKeys(plan: Plan): void {
  const found = new Map<string, unknown>();
  const [{ id: defaultAgent }] = listAgents(plan.source.config);
  for (const [agentId, store] of storesOf(plan)) {
    for (const [id, profile] of Object.entries(valueAt(store, ["profiles"]) ?? {})) {
      if (!found.has(id)) {
        found.set(id, profile);
        if (agentId !== defaultAgent)
          plan.notes.push(`The key ${id} was agent "${agentId}"'s. All agents share it now.`);
      } else if (!isDeepStrictEqual(found.get(id), profile)) {
        plan.leave("key", `${id} of agent "${agentId}"`, "All agents share their keys, and another has that name.");
      }
    }
  }

  const preferred = Object.values(valueAt(plan.source.config, ["auth", "order"]) ?? {}).flatMap(listOf<string>);
  const served = new Set<string>();
  const kept: [string, Credential][] = [];
  for (const id of new Set([...preferred.filter((each) => found.has(each)), ...found.keys()])) {
    const { success, output: credential } = v.safeParse(credentialSchema, found.get(id));
    if (!success) plan.leave("key", id, "It is of a kind that Pulseclaw does not know. Run `pulseclaw onboard`.");
    else {
      if (planKey(plan, id, credential, !served.has(credential.provider))) kept.unshift([id, credential]);
      served.add(credential.provider);
    }
  }
  // Of a provider's profiles, the last is the one in use.
  plan.profiles = Object.fromEntries(kept);
}

/** Says whether the credential goes into the store. A reference goes into the config, where references are resolved. */
function planKey(plan: Plan, id: string, credential: Credential, isFirstChoice: boolean): boolean {
  const secret = secretOf(credential);
  const reference = [credential.keyRef, credential.tokenRef].find(isRecord) ?? (secret?.includes("${") && secret);
  const where = ["models", "providers", credential.provider, "apiKey"];
  if (reference && isFirstChoice && valueAt(plan.source.config, where) === undefined) {
    plan.configChanges.push({ path: where, value: referenceFor(reference) });
    plan.carry("key", id, `as a reference in ${where.join(".")}`);
    return false;
  }
  if (reference || !secret) {
    plan.leave("key", id, reference ? "Its provider has another key, and uses only one." : "It holds no secret.");
    return false;
  }
  plan.carry("key", id, isFirstChoice ? undefined : "kept, but its provider uses only one key");
  if (credential.type === "oauth")
    plan.notes.push(`Renewing the sign-in ${id} may end it for OpenClaw, and the other way round.`);
  return true;
}
