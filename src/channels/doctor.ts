import { findAgent } from "../agent/agents.ts";
import type { Finding } from "../doctor/check.ts";
import type { Host } from "../host/host.ts";
import { entriesNamed } from "./find.ts";
import { agentBindings, channelSections, SHARED_CHANNEL_KEYS } from "./settings.ts";
import { channelsStatus } from "./status.ts";

/** Keys under `channels` that OpenClaw uses for settings shared by all of them. */
export async function checkChannels(host: Host): Promise<Finding[]> {
  const config = host.config.current;
  const { accounts, queue } = await channelsStatus(host);
  const findings: Finding[] = [];
  for (const id of Object.keys(channelSections(config))) {
    if (SHARED_CHANNEL_KEYS.includes(id) || entriesNamed(host, id).length > 0) continue;
    findings.push({
      level: "warning",
      problem: `channels.${id} is set, but no loaded plugin offers that channel.`,
      fix: 'See "pulseclaw channels list".',
    });
  }
  for (const { channel, accountId, plugin, state, lastError, dmPolicy } of accounts) {
    const subject = `Account "${accountId}" of channel "${channel}"`;
    if (state === "error" || state === "restarting")
      findings.push({ level: "error", plugin, problem: `${subject} is not working: ${lastError}` });
    else if (dmPolicy === "open" && state !== "disabled") {
      findings.push({
        level: "warning",
        problem: `${subject} lets anyone use the assistant and its tools.`,
        fix: 'Set its dmPolicy to "pairing" unless that is meant.',
      });
    }
  }
  for (const { agentId } of agentBindings(config).filter((binding) => !findAgent(config, binding.agentId))) {
    findings.push({
      level: "error",
      problem: `A binding names the agent "${agentId}", which does not exist, so its chats are not answered.`,
      fix: "Add the agent, or correct bindings.",
    });
  }
  if (queue.undelivered > 0) {
    findings.push({
      level: "warning",
      problem: `Messages that may not have been delivered: ${queue.undelivered}.`,
      fix: 'See "pulseclaw message undelivered".',
    });
  }
  return findings;
}
