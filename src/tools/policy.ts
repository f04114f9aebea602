import * as v from "valibot";
import type { Config } from "../config/setting.ts";
import type { Caller } from "../core/caller.ts";
import { isRecord, memoize, valueAt } from "../core/values.ts";
import { restrictionsFor } from "./restrictions.ts";
import { agentToolRules, ToolRules, toolRules } from "./settings.ts";

/** A tool as policy sees it. */
export interface Subject {
  /** In lower case: its names, its plugin's id and its `group:` names. */
  answersTo: string[];
  optional: boolean;
}

/** One place in the config that has rules. Each layer can only take tools away. */
interface Layer {
  where: string;
  rules: ToolRules;
}

const PROFILES: Record<string, string[]> = {
  minimal: ["session_status"],
  coding: ["fs", "runtime", "web", "sessions", "memory", "media", "mcp"].map((group) => `group:${group}`),
  messaging: ["group:messaging", "group:sessions", "group:mcp"],
};

const patternsOf = memoize((list: string[]): RegExp[] =>
  list.map((entry) => {
    const literal = entry.trim().replaceAll(/[^\w*]/g, "\\$&");
    return new RegExp(`^${literal.replaceAll("*", ".*")}$`, "i");
  }),
);

const matches = (pattern: RegExp, { answersTo }: Subject): boolean => answersTo.some((name) => pattern.test(name));

export const isListed = (list: string[], subject: Subject): boolean =>
  list.length > 0 && patternsOf(list).some((pattern) => matches(pattern, subject));

/** An allow list that names optional tools and nothing else opts in to them, and hides no other tool. */
const onlyOptsIn = memoize((subjects: readonly Subject[]) =>
  memoize((allow: string[]): boolean =>
    patternsOf(allow).every((pattern) => {
      const named = subjects.filter((subject) => matches(pattern, subject));
      return named.length > 0 && named.every(({ optional }) => optional);
    }),
  ),
);

/** A bare `*` keeps what there is. It opts in to nothing. */
const withoutWildcard = memoize((list: string[]) => list.filter((entry) => entry.trim() !== "*"));

const groupRulesOf = memoize((written: object) => v.parse(ToolRules, written));

function layersFor(config: Config, { agentId, model, conversation, trigger }: Caller): Layer[] {
  const [everyones, agents] = [toolRules(config), agentToolRules(config, agentId)];
  const layers: Layer[] = [];
  for (const [where, rules] of [
    ["tools", everyones],
    [`agent "${agentId}": tools`, agents],
  ] as const) {
    layers.push({ where, rules: rules === everyones && agents.profile ? { ...rules, profile: undefined } : rules });
    for (const key of model ? [model.split("/")[0] as string, model] : []) {
      const forProvider = valueAt(rules.byProvider, [key]) as ToolRules | undefined;
      if (forProvider) layers.push({ where: `${where}.byProvider.${key}`, rules: forProvider });
    }
  }
  if (conversation?.chatType === "group") {
    const paths = [conversation.chatId, "*"].map((id) => ["channels", conversation.channel, "groups", id, "tools"]);
    const path = paths.find((each) => isRecord(valueAt(config, each)));
    if (path) layers.push({ where: path.join("."), rules: groupRulesOf(valueAt(config, path) as object) });
  }
  if (trigger === "subagent") layers.push({ where: "tools.subagents.tools", rules: everyones.subagents.tools });
  return layers;
}

/** Gives a function that names the setting which hides a tool from this caller, if one does. */
export function policyFor(
  config: Config,
  caller: Caller,
  subjects: readonly Subject[],
): (subject: Subject) => string | undefined {
  const layers = layersFor(config, caller);
  const restrictions = restrictionsFor(config, caller);
  return (subject) => {
    if (caller.onlyTools && !isListed(caller.onlyTools, subject)) return "the plugin that started this run left it out";
    for (const { why, allow, deny } of restrictions)
      if (isListed(deny, subject) || (allow.length > 0 && !isListed(allow, subject))) return why;
    const isAdded = layers.some(({ rules }) => isListed(rules.alsoAllow, subject));
    const isOptedIn = isAdded || layers.some(({ rules }) => isListed(withoutWildcard(rules.allow), subject));
    for (const { where, rules } of layers) {
      const { profile, allow, alsoAllow, deny } = rules;
      if (isListed(deny, subject)) return `${where}.deny names it`;
      const inProfile = profile && PROFILES[profile];
      if (inProfile && !isListed(inProfile, subject) && !isAdded && !(subject.optional && isOptedIn)) {
        return `${where}.profile is "${profile}". Add it to ${where}.alsoAllow`;
      }
      const isAllowed = allow.length === 0 || isListed(allow, subject) || isListed(alsoAllow, subject);
      if (!isAllowed && !onlyOptsIn(subjects)(allow)) return `${where}.allow does not name it`;
    }
    return subject.optional && !isOptedIn ? "it is optional. Add it to tools.alsoAllow" : undefined;
  };
}
