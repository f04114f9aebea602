import type { CommandCall } from "../agent/command.ts";
import { sessionModelRef } from "../agent/turn-model.ts";
import { addUsage, noUsage, type Reply, type Usage } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { thinkingLevelFor } from "./ask.ts";
import { canonicalRef, noModel, resolveModel } from "./choose.ts";
import { type Model, refOf } from "./model.ts";
import { describeQuota, quotaOf } from "./status.ts";
import { parseThinkingLevel, type ThinkingLevel, thinkingLevelsOf } from "./thinking.ts";

/** A model that only thinks or does not is `on`, not `low`. */
function levelName(model: Model, level: ThinkingLevel): string {
  return level === "low" && thinkingLevelsOf(model).join() === "off,low" ? "on" : level;
}

export async function runThinkCommand(host: Host, { args, caller }: CommandCall): Promise<Reply> {
  const { session } = await host.sessions.open(caller.sessionKey, caller.agentId);
  const ref = await sessionModelRef(host, caller.agentId, session);
  if (!ref) throw noModel();
  const model = await resolveModel(host, ref, caller.agentId);
  const levels = thinkingLevelsOf(model);
  const offer = `${refOf(model)} offers: ${levels.map((level) => levelName(model, level)).join(", ")}.`;

  let { thinking } = session.settings;
  if (args) {
    const level = parseThinkingLevel(args);
    const isReset = /^(default|reset)$/i.test(args);
    if (!isReset && !(level && levels.includes(level)))
      return { text: `There is no level "${args}". ${offer}`, isError: true };
    thinking = level;
    await host.sessions.configure(session, { thinking });
  }
  const now = `Thinking is ${levelName(model, thinkingLevelFor(host, model, caller.agentId, thinking))}.`;
  return { text: args ? now : `${now} ${offer}` };
}

function describeUsage({ input, output, cacheRead, cacheWrite, cost }: Usage): string {
  const cached = cacheRead > 0 ? ` (${cacheRead} cached)` : "";
  const price = cost.total > 0 ? `, $${cost.total.toFixed(cost.total < 1 ? 4 : 2)}` : "";
  return `${input + cacheRead + cacheWrite} tokens in${cached}, ${output} out${price}`;
}

export async function runUsageCommand(host: Host, { caller }: CommandCall): Promise<Reply> {
  const session = await host.sessions.find(caller.sessionKey);
  const byModel = new Map<string, Usage>();
  for (const { message } of session ? await host.sessions.transcript(session.id) : []) {
    if (message.role !== "assistant" || !message.usage?.totalTokens) continue;
    const ref = refOf({ provider: message.provider, id: message.model });
    byModel.set(ref, addUsage(byModel.get(ref) ?? noUsage(), message.usage));
  }
  const lines = [`This session: ${describeUsage([...byModel.values()].reduce(addUsage, noUsage()))}.`];
  if (byModel.size > 1) for (const [ref, usage] of byModel) lines.push(`${ref}: ${describeUsage(usage)}.`);
  // A plan's limits and balance are the operator's business.
  const ref = caller.isOwner && (await sessionModelRef(host, caller.agentId, session));
  const [providerId] = ref ? canonicalRef(host, ref, caller.agentId).split("/") : [];
  const quota = providerId && (await quotaOf(host, providerId));
  if (quota) lines.push(`${providerId}: ${describeQuota(quota)}.`);
  return { text: lines.join("\n") };
}
