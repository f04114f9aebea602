import * as v from "valibot";
import { agentSetting } from "../agent/agents.ts";
import { flag, positiveInteger, setting, textList } from "../config/setting.ts";

export const skillEntries = setting(
  "skills.entries",
  v.optional(
    v.record(
      v.string(),
      v.object({
        enabled: flag(true),
        apiKey: v.optional(v.union([v.string(), v.looseObject({ source: v.string(), id: v.string() })])),
        env: v.optional(v.record(v.string(), v.string()), {}),
      }),
    ),
    {},
  ),
);

export const extraSkillDirs = setting("skills.load.extraDirs", textList);
export const skillPromptChars = setting("skills.limits.maxSkillsPromptChars", v.optional(positiveInteger, 30_000));
export const agentSkills = agentSetting("skills", v.optional(v.array(v.string())));

export const SKILL_SETTINGS = [skillEntries, extraSkillDirs, skillPromptChars, agentSkills];
