import { compactionSettings } from "../agent/context/settings.ts";
import { EXPIRY_SETTINGS } from "../agent/expiry.ts";
import { heartbeatSettings } from "../agent/heartbeat/settings.ts";
import { AGENT_SETTINGS } from "../agent/settings.ts";
import { subagentSettings } from "../agent/subagents/settings.ts";
import { approversSetting } from "../approvals/approvers.ts";
import { approvalTimeoutSeconds } from "../approvals/settings.ts";
import { CAPABILITY_SETTINGS } from "../capabilities/settings.ts";
import { LIMIT_SETTINGS } from "../channels/limits.ts";
import { CHANNEL_SETTINGS } from "../channels/settings.ts";
import type { Declaration } from "../config/setting.ts";
import { execSetting } from "../exec/settings.ts";
import { GATEWAY_SETTINGS } from "../gateway/settings.ts";
import { logLevel, logStyle, redactPatterns } from "../logs/settings.ts";
import { mcpServers } from "../mcp/settings.ts";
import { MODEL_SETTINGS } from "../models/settings.ts";
import { clawHubSettings } from "../plugins/install/settings.ts";
import { PLUGIN_SETTINGS } from "../plugins/settings.ts";
import { SKILL_SETTINGS } from "../skills/settings.ts";
import { STORAGE_SETTINGS } from "../storage/settings.ts";
import { TOOL_SETTINGS } from "../tools/settings.ts";
import { WORKSPACE_SETTINGS } from "../workspace/settings.ts";

/** Every setting that the config is validated against. */
export const SETTINGS: Declaration[] = [
  ...AGENT_SETTINGS,
  ...CHANNEL_SETTINGS,
  ...EXPIRY_SETTINGS,
  ...LIMIT_SETTINGS,
  ...GATEWAY_SETTINGS,
  ...MODEL_SETTINGS,
  ...PLUGIN_SETTINGS,
  clawHubSettings,
  logLevel,
  logStyle,
  redactPatterns,
  ...SKILL_SETTINGS,
  ...STORAGE_SETTINGS,
  ...TOOL_SETTINGS,
  ...WORKSPACE_SETTINGS,
  approversSetting,
  approvalTimeoutSeconds,
  execSetting,
  mcpServers,
  ...CAPABILITY_SETTINGS,
  compactionSettings,
  subagentSettings,
  heartbeatSettings,
  // Each comes from a module of declarations alone, so that reading the config loads no feature.
];
