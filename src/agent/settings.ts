import * as v from "valibot";
import { type Declaration, optionalText, positiveInteger } from "../config/setting.ts";
import { agentEntries, agentList, agentSetting, workspaceSetting } from "./agents.ts";

export const turnTimeoutSeconds = agentSetting("timeoutSeconds", v.optional(positiveInteger, 3600));
export const maxRounds = agentSetting("maxRounds", v.optional(positiveInteger, 100));
export const identityName = agentSetting("identity.name", optionalText);

export const AGENT_SETTINGS: Declaration[] = [
  agentList,
  agentEntries,
  workspaceSetting,
  turnTimeoutSeconds,
  maxRounds,
  identityName,
];
