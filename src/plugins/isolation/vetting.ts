import { locateSession } from "../../agent/agents.ts";
import { type RunTarget, separateFolder } from "../../agent/run-target.ts";
import type { Arrival } from "../../channels/receive.ts";
import type { ConfigChange } from "../../config/changes.ts";
import type { Grant } from "../../core/caller.ts";
import { Problem } from "../../core/errors.ts";
import { entriesOf, type Kind } from "../../core/registry.ts";
import type { Scope } from "../../core/scope.ts";
import { type Awaitable, randomId } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import type { ModelProvider } from "../../models/provider.ts";
import type { InvokeOptions } from "../../tools/plugin-calls.ts";
import type { PluginPlan } from "../plan.ts";
import type { Restrictions } from "./child/guards.ts";
import { confineProvider } from "./claims.ts";
import type { SentRoute } from "./crossing.ts";
import { withForeignPages } from "./foreign-pages.ts";
import { denial } from "./permissions.ts";
import { withoutGatewayToken } from "./secrecy.ts";

/** A restricted plugin that is asking the gateway for something. */
export interface Petitioner extends Restrictions {
  host: Host;
  scope: Scope;
  plan: PluginPlan;
}

/** Throws to refuse a call. It may also change the arguments. */
type Check = (petitioner: Petitioner, args: never) => Awaitable<void>;

const open: Check = () => {};
const openTo = (...names: string[]): Record<string, Check> => Object.fromEntries(names.map((name) => [name, open]));

/** What the gateway does for a restricted plugin. A call that is not listed is refused, so a new one starts out closed. */
const CHECKS: Record<string, Record<string, Check>> = {
  agent: {
    ...openTo("waitFor", "notesDir", "enqueueEvent", "requestHeartbeat"),
    ...{ run: startsTurn, spawn: startsTurn },
    ...{ messages: readsSession, deleteSession: readsSession, summarise: readsSession },
  },
  approvals: openTo("ask", "store", "list", "answer", "take", "judgeCommand"),
  capabilities: {
    ...openTo("speak", "listVoices", "understand", "draw", "embeddingModel", "embed"),
    lookWithModel: asksModel,
    searchWeb: searchesWeb,
    accessTo: wantsKey,
  },
  channels: {
    ...openTo("listPaired", "requestPairing", "saveMedia", "listCommands", "followOwner"),
    ...openTo("currentBinding", "requestBinding", "detachBinding"),
    ...openTo("sendingHooksInUse", "screenOwnSend", "reportOwnSend", "hasButtonHandler", "callButtonHandler"),
    ...{ receive: handsInMessage, dispatch: handsInMessage },
  },
  config: { edit: editsConfig },
  gateway: openTo("broadcast"),
  models: { complete: asksModel, describe: open },
  records: openTo("get", "entries", "set", "add", "take"),
  tools: { invoke: invokesTool },
};

/** With these, a plugin could answer approvals, change the gateway's settings or misreport its own confinement. */
const CLOSED_KINDS: readonly string[] = ["approver", "defaults", "ownProcess"];

export async function vetCall(petitioner: Petitioner, subject: string, name: string, args: unknown[]): Promise<void> {
  const checks = Object.hasOwn(CHECKS, subject) ? CHECKS[subject] : undefined;
  if (!checks || !Object.hasOwn(checks, name)) throw refusal(petitioner, `use ${subject}.${name}`);
  await checks[name]?.(petitioner, args as never);
}

/** What a restricted plugin registers, as the gateway is willing to have it. */
export function vetItem(petitioner: Petitioner, kind: Kind, item: unknown): unknown {
  if (CLOSED_KINDS.includes(kind)) throw refusal(petitioner, `register "${kind}"`);
  if (kind === "route") return withForeignPages(withoutGatewayToken(petitioner.host, item as SentRoute));
  return kind === "modelProvider" ? confineProvider(petitioner, item as ModelProvider) : item;
}

function refusal({ pluginId }: Petitioner, action: string): Problem {
  return new Problem("REFUSED", `Plugin "${pluginId}" is restricted, and no permission lets it ${action}.`);
}

const grantOf = ({ pluginId, permissions }: Petitioner): Grant => ({ pluginId, permissions });

function invokesTool(petitioner: Petitioner, args: [string, unknown, InvokeOptions?]): void {
  const behalf = { ...locateSession(petitioner.host.config.current), ...args[2]?.caller };
  // The gateway cannot tell a caller that it handed out from one that the plugin made up.
  const rights = { origin: "plugin", isOwner: false, workspaceDir: undefined, grant: grantOf(petitioner) } as const;
  args[2] = { ...args[2], caller: { ...behalf, ...rights } };
}

async function handsInMessage(petitioner: Petitioner, [arrival]: [Arrival]): Promise<void> {
  await (await import("../../channels/confine.ts")).confineArrival(petitioner, arrival);
}

/** By asking a model of its own, it could have the gateway post anything to any address. */
function asksModel({ pluginId, permissions, scope }: Petitioner): void {
  if (permissions.includes("network") || entriesOf(scope, "modelProvider").length === 0) return;
  throw denial(pluginId, "network", "both provide models and ask them");
}

function searchesWeb({ pluginId, permissions }: Petitioner): void {
  if (!permissions.includes("network")) throw denial(pluginId, "network", "search the web");
}

/** It gets a key only for a model provider of its own. */
function wantsKey(_petitioner: Petitioner, args: [providerId: string, onlyIfOwn: boolean]): void {
  args[1] = true;
}

function editsConfig(petitioner: Petitioner, args: [ConfigChange[]]): void {
  // A function from its process could show this check one thing, and the config another.
  args[0] = structuredClone(args[0]);
  const own = ["plugins", "entries", petitioner.pluginId, "config"];
  for (const { path, value } of args[0]) {
    if (!own.every((key, at) => path[at] === key)) throw refusal(petitioner, `change ${path.join(".")}`);
    // A reference would be filled in with a secret, and handed back to the plugin.
    if (/\$\{|"\$include"|"source":/.test(JSON.stringify({ [path.join()]: value, [String(path.at(-1))]: 0 }))) {
      throw refusal(petitioner, "put a reference to a secret or a file in its config");
    }
  }
}

function ownSessionKey(petitioner: Petitioner, key: string = randomId()): string {
  const prefix = `plugin:${petitioner.pluginId}:`.toLowerCase();
  const afterAgent = key.toLowerCase().replace(/^agent:[^:]+:/, "");
  if (afterAgent.startsWith(prefix)) return key;
  if (/^agent:/i.test(key)) throw refusal(petitioner, `use the session ${key}, which it did not start`);
  return prefix + key;
}

function readsSession(petitioner: Petitioner, args: [sessionKey: string]): void {
  args[0] = ownSessionKey(petitioner, args[0]);
}

function startsTurn(petitioner: Petitioner, [target]: [RunTarget]): void {
  if (target.isOwner) throw refusal(petitioner, "start a turn with an owner's rights");
  if (separateFolder(petitioner.host, target.workspaceDir)) throw refusal(petitioner, "give a turn another workspace");
  asksModel(petitioner);
  Object.assign(target, {
    sessionKey: ownSessionKey(petitioner, target.sessionKey),
    workspaceDir: undefined,
    grant: grantOf(petitioner),
  });
}
