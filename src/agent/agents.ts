import path from "node:path";
import * as v from "valibot";
import { type Paths, resolveUserPath } from "../config/paths.ts";
import { type Config, type Declaration, optionalText, setting } from "../config/setting.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { type Fields, memoize, valueAt } from "../core/values.ts";

const MAIN_AGENT_ID = "main";

const agentId = v.pipe(
  v.string(),
  v.check((id) => /^[a-z0-9][\w-]{0,63}$/i.test(id), "must be up to 64 letters, digits, dashes or underscores"),
);
const agentFields = { name: optionalText, default: v.optional(v.boolean()), agentDir: optionalText };

export const agentList = setting("agents.list", v.optional(v.array(v.object({ id: agentId, ...agentFields })), []));
export const agentEntries = setting("agents.entries", v.optional(v.record(agentId, v.object(agentFields)), {}));

export interface Agent {
  id: string;
  name: string;
  /** Its entry in the config, as written. */
  fields: Fields;
}

/** The configured agents, the default one first. With none configured there is one, `main`. */
export const listAgents = memoize((config: Config): [Agent, ...Agent[]] => {
  const listed = (valueAt(config, ["agents", "list"]) ?? []) as Fields[];
  const keyed = Object.entries((valueAt(config, ["agents", "entries"]) ?? {}) as Record<string, Fields>);
  const [first = { id: MAIN_AGENT_ID, name: MAIN_AGENT_ID, fields: {} }, ...rest] = [
    ...listed,
    ...keyed.map(([id, fields]): Fields => ({ ...fields, id })),
  ]
    .map((fields): Agent => ({ id: String(fields.id).toLowerCase(), name: String(fields.name ?? fields.id), fields }))
    .sort((a, b) => Number(b.fields.default === true) - Number(a.fields.default === true));
  return [first, ...rest];
});

export function findAgent(config: Config, id?: string): Agent | undefined {
  const agents = listAgents(config);
  return id ? agents.find((agent) => agent.id === id.toLowerCase()) : agents[0];
}

/** The agent with this id, or the default one when none is given. */
export function requireAgent(config: Config, id?: string): Agent {
  const agent = findAgent(config, id);
  if (agent) return agent;
  const known = listAgents(config).map((other) => other.id);
  throw new Problem("BAD_INPUT", `There is no agent "${id}"`, { fix: `Use one of: ${known.join(", ")}.` });
}

export type AgentSetting<Value> = Declaration & ((config: Config, agentId?: string) => Value);

/** Declares a setting that each agent's entry may hold, and that otherwise comes from `agents.defaults`. */
export function agentSetting<Schema extends v.GenericSchema>(
  dotted: string,
  schema: Schema,
): AgentSetting<v.InferOutput<Schema>> {
  const keys = dotted.split(".");
  const byDefault = setting(`agents.defaults.${dotted}`, schema);
  const ownValue = memoize((agent: Agent) => v.parse(schema, valueAt(agent.fields, keys)));
  const read = (config: Config, id?: string): v.InferOutput<Schema> => {
    const agent = findAgent(config, id);
    return agent && valueAt(agent.fields, keys) !== undefined ? ownValue(agent) : byDefault(config);
  };
  const paths = [...byDefault.paths, ["agents", "list", "*", ...keys], ["agents", "entries", "*", ...keys]];
  return Object.assign(read, { paths, schema });
}

export const workspaceSetting = agentSetting("workspace", optionalText);

/** Agents other than the default one get a workspace of their own, so that their notes do not mix. */
export function workspaceDirOf({ stateDir }: Paths, config: Config, id?: string): string {
  const agent = findAgent(config, id);
  const configured = resolveUserPath(workspaceSetting(config, id) ?? "workspace", stateDir);
  const isShared = !agent || agent === findAgent(config) || agent.fields.workspace !== undefined;
  return isShared ? configured : `${configured}-${agent.id}`;
}

export function agentDirOf({ stateDir }: Paths, config: Config, id?: string): string {
  const agent = findAgent(config, id);
  const usual = path.join("agents", agent?.id ?? path.basename(id ?? MAIN_AGENT_ID), "agent");
  return resolveUserPath((agent?.fields.agentDir as string | undefined) ?? usual, stateDir);
}

/** The agent that a key such as `agent:main:telegram:direct:42` belongs to. */
export function agentIdOfSessionKey(sessionKey: string): string | undefined {
  return /^agent:([^:]+):./i.exec(sessionKey)?.[1]?.toLowerCase();
}

/** Where a key, an agent, both or neither point. A bare key such as `main` is placed under the agent. */
export function locateSession(config: Config, key?: string, id?: string): { agentId: string; sessionKey: string } {
  const owner = key ? agentIdOfSessionKey(key) : undefined;
  const agent = requireAgent(config, owner ?? id);
  return { agentId: agent.id, sessionKey: key && owner ? key : `agent:${agent.id}:${key || "main"}` };
}

/** Keys are indexed, and an entry of PostgreSQL's indexes holds less than 3 KB. */
const LONGEST_SESSION_KEY = 500;

/** Whoever holds the gateway's token or sits at its command line, in the session that `locateSession` finds. */
export function operatorCaller(config: Config, key?: string, id?: string, channel: string = "webchat"): Caller {
  if (key && key.length > LONGEST_SESSION_KEY) {
    throw new Problem("BAD_INPUT", `A session's key may have ${LONGEST_SESSION_KEY} characters, not ${key.length}.`);
  }
  const { agentId, sessionKey } = locateSession(config, key, id);
  const conversation = { channel, accountId: "default", chatId: sessionKey, chatType: "direct" } as const;
  return { origin: "operator", isOwner: true, agentId, sessionKey, conversation };
}
