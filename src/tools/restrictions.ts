import { type Agent, findAgent, listAgents } from "../agent/agents.ts";
import { formatPath, type KeyPath } from "../config/key-path.ts";
import type { Config } from "../config/setting.ts";
import type { Caller } from "../core/caller.ts";
import { type Fields, isRecord, listOf, memoize, valueAt } from "../core/values.ts";

// Restrictions of OpenClaw's that Pulseclaw cannot apply as they are meant. It takes away more instead, never less.

/** Unlike a layer of the policy, it never opts in to a tool. */
export interface Restriction {
  why: string;
  allow: string[];
  deny: string[];
}

/** What a session that should be in a sandbox may use, unless `tools.sandbox.tools` says otherwise. */
const SANDBOX_TOOLS = ["group:fs", "group:sessions", "image"];

const restriction = (why: string, allow: unknown, deny: unknown): Restriction => ({
  why,
  allow: listOf(allow).map(String),
  deny: listOf(deny).map(String),
});

const limitsOf = memoize((config: Config) => new Map(listAgents(config).map((one) => [one.id, read(config, one)])));

const limitsOfAgent = (config: Config, agentId: string): AgentLimits =>
  limitsOf(config).get(agentId) ?? read(config, { fields: {} });

interface AgentLimits {
  always: Restriction[];
  sandboxMode: unknown;
  inSandbox: Restriction;
  isRemote: boolean;
}

function read(config: Config, { fields }: Pick<Agent, "fields">): AgentLimits {
  const tools = (...keys: string[]): unknown => valueAt(fields.tools, keys) ?? valueAt(config.tools, keys);
  const sandbox = (key: string): unknown =>
    valueAt(fields.sandbox, [key]) ?? valueAt(config, ["agents", "defaults", "sandbox", key]);

  const isRemote = !["auto", "gateway"].includes(String(tools("exec", "host") ?? "auto"));
  const limitsMessages =
    tools("message", "actions", "allow") !== undefined ||
    ["allowWithinProvider", "allowAcrossProviders"].some((key) => tools("message", "crossContext", key) === false);
  const always = [
    ...(isRemote ? [restriction("tools.exec.host asks for another machine", [], "group:runtime")] : []),
    ...(limitsMessages ? [restriction("tools.message has limits that Pulseclaw lacks", [], "message")] : []),
  ];

  const access = sandbox("workspaceAccess");
  const fileTools = access === "rw" ? [] : access === "ro" ? ["write", "edit"] : ["group:fs"];
  const allow = listOf(tools("sandbox", "tools", "allow") ?? SANDBOX_TOOLS);
  const inSandbox = restriction(
    "the agent's sandbox.mode asks for a sandbox, which Pulseclaw does not have",
    allow.length > 0 ? [...allow, ...listOf(tools("sandbox", "tools", "alsoAllow"))] : [],
    ["group:runtime", ...fileTools, ...listOf(tools("sandbox", "tools", "deny"))],
  );
  return { always, sandboxMode: sandbox("mode") ?? "off", inSandbox, isRemote };
}

/** A session that is not known counts as one of those that `non-main` covers. */
function wantsSandbox(config: Config, agentId: string, sessionKey?: string): boolean {
  const { sandboxMode } = limitsOfAgent(config, agentId);
  if (sandboxMode !== "non-main") return sandboxMode !== "off";
  return sessionKey !== `agent:${agentId}:${valueAt(config, ["session", "mainKey"]) ?? "main"}`;
}

/** Whether commands were meant to run somewhere else than on the gateway's own machine. */
export function mustRunElsewhere(config: Config, agentId: string, sessionKey?: string): boolean {
  return limitsOfAgent(config, agentId).isRemote || wantsSandbox(config, agentId, sessionKey);
}

/** Every object inside a part of the config that allows or denies tools, for some chat or some sender. */
const toolRulesIn = memoize((section: object): { path: KeyPath; rules: Fields }[] => {
  function within(value: unknown, path: KeyPath): { path: KeyPath; rules: Fields }[] {
    if (!isRecord(value)) return [];
    if (path.at(-1) === "tools" || path.at(-2) === "toolsBySender") return [{ path, rules: value }];
    return Object.entries(value).flatMap(([key, item]) => within(item, [...path, key]));
  }
  return within(section, []);
});

export function restrictionsFor(config: Config, { agentId, sessionKey, conversation, isOwner }: Caller): Restriction[] {
  const { always, inSandbox } = limitsOfAgent(config, agentId);
  const restrictions = wantsSandbox(config, agentId, sessionKey) ? [...always, inSandbox] : [...always];
  if (!conversation) return restrictions;
  const sections: [KeyPath, unknown][] = [
    [["tools"], config.tools],
    [["agents", agentId, "tools"], findAgent(config, agentId)?.fields.tools],
    [["channels", conversation.channel], valueAt(config, ["channels", conversation.channel])],
  ];
  for (const [at, section] of sections) {
    for (const { path, rules } of isRecord(section) ? toolRulesIn(section) : []) {
      // The policy applies a group's own rules exactly. Accounts, guilds, teams and topics it does not tell apart.
      const isForSomeChats = at[0] === "channels" && !(path.length === 3 && path[0] === "groups");
      if (path.at(-2) === "toolsBySender" ? !isOwner : isForSomeChats)
        restrictions.push(restriction(`${formatPath([...at, ...path])} rules it out`, rules.allow, rules.deny));
    }
  }
  return restrictions;
}
