import { operatorCaller } from "../agent/agents.ts";
import type { Member } from "../cluster/cluster.ts";
import { lazy, listOf } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { OPENCLAW_VERSION, VERSION } from "../host/versions.ts";
import { pluginsOf } from "../plugins/manager.ts";
import type { PluginRecord } from "../plugins/record.ts";
import { toolsFor } from "../tools/catalog.ts";
import { callTool } from "../tools/dispatch.ts";
import type { Route } from "./endpoints.ts";
import { requireMethod, sendJson } from "./http.ts";
import { invokeTool, toolRequestOf } from "./tools-invoke.ts";

export interface GatewayStatus {
  version: string;
  compatibleWith: string;
  pid: number;
  uptimeMs: number;
  memoryBytes: number;
  plugins: PluginRecord[];
  /** On PostgreSQL: this gateway's id, and all the gateways that share the store. */
  id?: string;
  gateways?: Member[];
  warnings: string[];
}

const openAi = lazy(() => import("./openai/endpoints.ts"));

export function addGatewayApi(host: Host): void {
  const { scope } = host;
  const route = (path: string, handle: Route["handle"], rest?: Partial<Route>): void =>
    void scope.add("route", { path, handle, match: "exact", auth: "gateway", ...rest });

  const live: Route["handle"] = (request, response) => {
    requireMethod(request, response, "GET", "HEAD");
    sendJson(response, 200, { ok: true, status: "live" });
  };
  for (const path of ["/healthz", "/health"]) route(path, live, { auth: "plugin" });
  route("/tools/invoke", (...http) => invokeTool(host, ...http));
  route("/v1/chat/completions", async (...http) => (await openAi()).chatCompletions(host, ...http));
  route("/v1/models", async (...http) => (await openAi()).models(host, ...http), { match: "prefix" });

  scope.add("method", { name: "health", handle: () => ({ ok: true, ts: Date.now() }) });
  scope.add("method", { name: "status", handle: () => statusOf(host) });
  scope.add("method", {
    name: "tools.catalog",
    async handle({ agentId }) {
      const tools = await toolsFor(host, operatorCaller(host.config.current, undefined, agentId as string | undefined));
      return {
        tools: tools.map(({ name, scope: owner, optional, tool: { description, parameters } }) => {
          return { name, description, parameters, optional, pluginId: owner.id };
        }),
      };
    },
  });
  scope.add("method", {
    name: "tools.invoke",
    async handle(params, { signal }) {
      // OpenClaw calls the tool `name` here, and `tool` over HTTP.
      const request = toolRequestOf(host, { tool: params.name, ...params }, signal);
      return { ok: true, toolName: request.name, output: await callTool(host, request) };
    },
  });
}

async function statusOf(host: Host): Promise<GatewayStatus> {
  const roster = host.cluster.isShared ? await (await import("../cluster/membership.ts")).rosterOf(host) : undefined;
  return {
    ...(roster && { id: host.cluster.id, gateways: roster.gateways }),
    version: VERSION,
    compatibleWith: OPENCLAW_VERSION,
    pid: process.pid,
    uptimeMs: Math.round(performance.now()),
    memoryBytes: process.memoryUsage.rss(),
    plugins: (await import("../plugins/report.ts")).listPlugins(host),
    warnings: [
      ...listOf(host.config.tryRefresh()),
      ...pluginsOf(host).warnings,
      ...host.scope.warnings,
      ...(roster?.warnings ?? []),
    ],
  };
}
