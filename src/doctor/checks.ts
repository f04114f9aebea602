import { checkOwners } from "../capabilities/doctor.ts";
import { checkChannels } from "../channels/doctor.ts";
import { checkModels } from "../models/doctor.ts";
import type { Check } from "./check.ts";
import { checkFiles } from "./files.ts";
import { checkConfig, checkDiscovery, checkInstalls } from "./installs.ts";
import { checkAllowedTools, checkHiddenTools, checkPlugins } from "./plugins.ts";
import { checkMcpServers, checkSkills } from "./skills-and-servers.ts";

/** Findings of one level are shown in this order. The list is loaded only when the doctor runs. */
export const CHECKS: Check[] = [
  checkAllowedTools,
  checkChannels,
  checkConfig,
  checkDiscovery,
  checkFiles,
  checkHiddenTools,
  checkInstalls,
  checkMcpServers,
  checkModels,
  checkOwners,
  checkPlugins,
  checkSkills,
];
