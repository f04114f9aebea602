import type { Approval } from "../approvals/store.ts";
import { Problem } from "../core/errors.ts";
import type { Awaitable, Fields } from "../core/values.ts";
import { captureConsole } from "../host/console.ts";
import type { Host } from "../host/host.ts";
import { openHost } from "../host/open.ts";
import { containFaults } from "../plugins/isolation/faults/containment.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { type Connection, cliConfig, cliLog, type HostOptions, paths } from "./context.ts";
import { reserveStdout } from "./output.ts";

/** How long plugins get to finish what a command set off, such as storing a memory at the end of a turn. */
const DRAIN_MS = 10_000;

export async function withLocalHost<T>(work: (host: Host) => Awaitable<T>, options: HostOptions): Promise<T> {
  const host = await openHost(paths, cliLog(), cliConfig(), "command");
  const plugins = pluginsOf(host);
  try {
    if (options.plugins) {
      const undos = [reserveStdout(), captureConsole(host.log)];
      containFaults();
      plugins.options = { command: options.command, inspected: options.inspected };
      await plugins.sync();
      // A plugin's own command prints as it likes.
      if (options.command) for (const undo of undos) undo();
    }
    if (options.command) host.activity.on("broadcast", showWaitingCall);
    return await work(host);
  } finally {
    await Promise.all(plugins.list().map(({ running }) => running?.drain(DRAIN_MS)));
    reserveStdout();
    await plugins.close();
    await host.scope.close();
  }
}

/** A plugin's command would otherwise hang in silence while one of its tool calls waits for a person. */
function showWaitingCall(event: string, payload: unknown): void {
  const approval = payload as Approval;
  if (event === "approval.requested" && approval.isAwaited)
    void import("./conversation.ts").then(({ showRequest }) => showRequest(approval));
}

/** The gateway's methods without a gateway. */
export function connectLocally({ registry, activity }: Host): Connection {
  const emit = (event: string, payload: unknown): void => connection.onEvent?.(event, payload as Fields);
  const connection: Connection = {
    async call<Answer>(name: string, params: Fields = {}) {
      const entry = registry.list("method").find(({ item }) => item.name === name);
      if (!entry) throw new Problem("NOT_FOUND", `unknown method: ${name}`);
      const call = { id: name, client: { id: "cli" }, emit, signal: new AbortController().signal };
      return entry.scope.run(() => entry.item.handle(params, call)) as Answer;
    },
  };
  activity.on("broadcast", emit);
  return connection;
}
