import { addContext } from "../agent/context/feature.ts";
import { addAgent } from "../agent/feature.ts";
import { addHeartbeats } from "../agent/heartbeat/feature.ts";
import { addSubagents } from "../agent/subagents/feature.ts";
import { addTurnWatchers } from "../agent/watchers.ts";
import { addApprovals } from "../approvals/feature.ts";
import { addCapabilities } from "../capabilities/feature.ts";
import { addChannels } from "../channels/feature.ts";
import { addCluster } from "../cluster/feature.ts";
import { addDashboard } from "../dashboard/feature.ts";
import { addExec } from "../exec/feature.ts";
import { addGatewayApi } from "../gateway/feature.ts";
import { addMcp } from "../mcp/feature.ts";
import { addModels } from "../models/feature.ts";
import { addMonitoring } from "../monitoring/feature.ts";
import { addPluginMethods } from "../plugins/feature.ts";
import { addLiveChanges } from "../plugins/live/feature.ts";
import { addSkills } from "../skills/feature.ts";
import { addWorkspace } from "../workspace/feature.ts";
import type { Host } from "./host.ts";
import { addHousekeeping } from "./housekeeping.ts";

/** What is built in. Each adds light descriptors to the host's own scope, and imports its work on first use. */
export const FEATURES: ((host: Host) => void)[] = [
  addAgent,
  addModels,
  addGatewayApi,
  addWorkspace,
  addExec,
  addSkills,
  addApprovals,
  addMcp,
  addHousekeeping,
  addCluster,
  addMonitoring,
  addPluginMethods,
  addLiveChanges,
  addCapabilities,
  addContext,
  addSubagents,
  addHeartbeats,
  addTurnWatchers,
  addChannels,
  addDashboard,
  // The order here is the order of tools, commands and prompt sections.
];
