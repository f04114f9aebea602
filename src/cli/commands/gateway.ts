import type { Command } from "commander";
import { parseDocument } from "../../config/document.ts";
import { formatDuration } from "../../core/deadline.ts";
import type { Fields } from "../../core/values.ts";
import { readAddress } from "../../gateway/address.ts";
import type { GatewayStatus } from "../../gateway/feature.ts";
import { gatewayToken } from "../../gateway/token.ts";
import { cliConfig, findGateway, paths, requireGateway } from "../context.ts";
import { count, print, show } from "../output.ts";
import { defineControl } from "./gateway-control.ts";
import { define as defineStart } from "./start.ts";

export function define(gateway: Command): void {
  defineStart(gateway.command("run", { isDefault: true }).description("Run the gateway"));
  defineControl(gateway);

  gateway
    .command("status")
    .description("Show whether it runs, and how its plugins are doing")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const status = await (await findGateway())?.call<GatewayStatus>("status");
      const url = status && readAddress(paths)?.url;
      show({ running: status !== undefined, url, ...status }, options, () =>
        status ? describeStatus(status, url) : [`No gateway is running on ${paths.stateDir}.`],
      );
      if (!status) process.exitCode = 1;
    });

  gateway
    .command("call <method>")
    .description("Call a method of the WebSocket RPC, and print its answer")
    .option("--params <json>", "the method's parameters", "{}")
    .option("--json", "print JSON, as it always does")
    .action(async (method: string, options: { params: string }) => {
      const params = parseDocument(options.params, "--params") as Fields;
      show(await (await requireGateway()).call(method, params), { json: true }, () => []);
    });

  gateway
    .command("token")
    .description("Print the token that clients must send")
    .action(() => print(gatewayToken(paths, cliConfig().current)));
}

function describeStatus(
  { version, pid, uptimeMs, memoryBytes, plugins, warnings, id: ownId, gateways = [] }: GatewayStatus,
  url?: string,
): string[] {
  const memory = `${Math.round(memoryBytes / 2 ** 20)} MiB`;
  return [
    `Pulseclaw ${version} is running at ${url} (process ${pid}, up ${formatDuration(uptimeMs)}, ${memory}).`,
    ...plugins
      .filter(({ enabled }) => enabled)
      .flatMap(({ id, error, stats, warnings: own }) => [
        `  ${id}: ${error ? `failed. ${error}` : `${count(stats?.calls ?? 0, "call")}, ${count(stats?.errors ?? 0, "error")}`}`,
        ...(stats?.lastError ? [`    Last error: ${stats.lastError}`] : []),
        ...own.map((warning) => `    Warning: ${warning}`),
      ]),
    ...gateways.map(
      (it) =>
        `Gateway ${it.id}${it.id === ownId ? " (this one)" : ""}: ${it.version} on ${it.hostname}, process ${it.pid}.`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}
