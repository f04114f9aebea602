import { EventEmitter } from "node:events";
import { Writable } from "node:stream";
import { requireAgent } from "../../agent/agents.ts";
import { type Fields, lazy } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { callOffered, listOffered } from "../../mcp/offered.ts";
import { serveTools } from "../../mcp/serve.ts";
import { pluginsOf } from "../../plugins/manager.ts";
import { cliConfig, findGateway, withHost } from "../context.ts";
import { write } from "../output.ts";

export async function serve(agent?: string): Promise<void> {
  const agentId = requireAgent(cliConfig().current, agent).id;
  const changes = new EventEmitter<{ change: [] }>();
  const onEvent = (event: string): void => void (event === "plugins.changed" && changes.emit("change"));
  const watched = await findGateway();
  if (watched) watched.onEvent = onEvent;

  let hostClosed: Promise<void> | undefined;
  const localHost = lazy(
    () =>
      new Promise<Host>((resolve, reject) => {
        const holdOpen = (host: Host): Promise<void> => {
          host.activity.on("broadcast", onEvent);
          resolve(host);
          return served;
        };
        hostClosed = withHost(holdOpen, { plugins: true }).catch(reject);
      }),
  );

  /** A connection for each request follows the gateway through restarts, and closing it cancels the call. */
  async function ask<Answer>(
    method: string,
    params: Fields,
    here: (host: Host) => Promise<Answer>,
    signal?: AbortSignal,
  ): Promise<Answer> {
    const gateway = await findGateway();
    if (!gateway) {
      const host = await localHost();
      if (host.config.refresh()) await pluginsOf(host).sync();
      return here(host);
    }
    try {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => gateway.close());
      return await gateway.call<Answer>(method, params);
    } finally {
      gateway.close();
    }
  }

  // Plugins' own writes to stdout are sent to stderr, so the protocol needs a stream that goes around that.
  const output = new Writable({ decodeStrings: false, write: (text: string, _, done) => done(void write(text)) });
  const served = serveTools(
    {
      list: () => ask("mcp.tools", { agentId }, (host) => listOffered(host, { agentId })),
      call(name, args, signal) {
        const params = { agentId, name, args };
        return ask("mcp.call", params, (host) => callOffered(host, params, signal), signal);
      },
      onChange(listener) {
        changes.on("change", listener);
        return () => void changes.off("change", listener);
      },
    },
    process.stdin,
    output,
  );
  await served;
  await hostClosed;
}
