import * as v from "valibot";
import { agentSetting } from "../agent/agents.ts";
import { type Declaration, positiveInteger, section, setting, textList } from "../config/setting.ts";

const rules = {
  profile: v.optional(v.picklist(["minimal", "coding", "messaging", "full"])),
  allow: textList,
  alsoAllow: textList,
  deny: textList,
};

export const ToolRules = section(rules);
export type ToolRules = v.InferOutput<typeof ToolRules>;

const withProviders = { ...rules, byProvider: v.optional(v.record(v.string(), ToolRules), {}) };

export const toolRules = setting("tools", section({ ...withProviders, subagents: section({ tools: ToolRules }) }));
export const agentToolRules = agentSetting("tools", section(withProviders));
export const toolTimeoutSeconds = setting("tools.timeoutSeconds", v.optional(positiveInteger, 300));

export const TOOL_SETTINGS: Declaration[] = [
  toolRules,
  agentToolRules,
  toolTimeoutSeconds,
  setting("channels.*.groups.*.tools", ToolRules),
];
