import type { AccountReport } from "../../../channels/channel.ts";
import { accountSection } from "../../../channels/settings.ts";
import { messageOf } from "../../../core/errors.ts";
import { isRecord, valueAt } from "../../../core/values.ts";
import { learnCommands } from "../../../sdk/channels/command-list.ts";
import type { ChannelAccountSnapshot, ChannelGatewayContext, ChannelPlugin } from "../../../sdk/channels/contract.ts";
import { learnSendingHooks } from "../../../sdk/channels/hook-runner.ts";
import { waitUntilAbort } from "../../../sdk/channels/lifecycle.ts";
import type { PluginLink } from "../../link.ts";
import { watchMembers } from "../absent-members.ts";
import { resolveAccount } from "./accounts.ts";
import { accountRunsOf } from "./custody.ts";
import { receive } from "./receive.ts";
import { createChannelRuntime } from "./runtime.ts";

/** A `startAccount` that returns later than this held a connection, which has ended. */
const SET_UP_MS = 10_000;

export async function runAccount(
  link: PluginLink,
  plugin: ChannelPlugin,
  accountId: string,
  signal: AbortSignal,
  report: (status: AccountReport) => void,
): Promise<void> {
  const cfg = link.config();
  // Aborted when this run ends for any reason, so that nothing of it is left beside the next one.
  const run = new AbortController();
  const end = (): void => run.abort();
  let status: ChannelAccountSnapshot = { accountId, running: true };
  const context: ChannelGatewayContext = {
    cfg,
    accountId,
    account: resolveAccount(plugin, cfg, accountId),
    abortSignal: run.signal,
    log: link.log,
    runtime: {
      // Plugins write whole messages to this one, which do not belong in an ordinary log.
      log: link.log.debug,
      error: link.log.error,
      exit(code) {
        throw new Error(`the account asked to exit with code ${code}`);
      },
    },
    channelRuntime: watchMembers(link, "api.runtime.channel", createChannelRuntime(link)),
    getStatus: () => status,
    setStatus(next) {
      status = { ...status, ...next };
      report({ connected: status.connected, lastError: status.lastError ? messageOf(status.lastError) : null });
    },
    receive: (message) => receive(link, { ...message, channel: plugin.id, accountId }),
    listCommands: () => link.host.channels.listCommands(),
  };

  if (valueAt(accountSection(cfg, plugin.id, accountId), ["execApprovals", "enabled"]))
    link.warn(
      `channels.${plugin.id}.execApprovals has no effect. Approvals are asked in text, of approvals.approvers.`,
    );
  accountRunsOf(link).set(accountId, run.signal);
  await Promise.all([learnCommands(link), learnSendingHooks(link)]);
  if (signal.aborted) return;
  signal.addEventListener("abort", end);
  const stopped = waitUntilAbort(run.signal, () => plugin.gateway?.stopAccount?.(context)).catch((error: unknown) => {
    link.log.error(`stopAccount failed: ${messageOf(error)}`);
  });
  try {
    const startedAt = Date.now();
    const handle = await plugin.gateway?.startAccount?.(context);
    // The earliest plugins return at once, with a way to stop what they started.
    if (isRecord(handle) && typeof handle.stop === "function")
      await waitUntilAbort(run.signal, handle.stop.bind(handle));
    // Others of that time return nothing, and leave the stopping to `stopAccount`.
    const isWell = status.running && status.connected !== false && !status.lastError;
    if (plugin.gateway?.stopAccount && isWell && Date.now() - startedAt < SET_UP_MS) await waitUntilAbort(run.signal);
  } finally {
    signal.removeEventListener("abort", end);
    end();
    await stopped;
  }
}
