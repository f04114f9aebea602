import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { serversOf } from "../dialects/bundle/servers.ts";
import type { DeclaredServer } from "../mcp/check.ts";
import { configuredServers } from "../mcp/configured.ts";
import type { PluginPackage } from "./package.ts";
import { planPlugins } from "./plan.ts";

/** The MCP servers of the config and of the enabled bundles, found without starting any. */
export function surveyServers(paths: Paths, config: Config): (DeclaredServer & { plugin?: string })[] {
  const own = configuredServers(config, paths.stateDir);
  const bundled = planPlugins(paths, config).plans.flatMap(({ plugin, instances }) =>
    instances
      .flatMap((instance) => [...serversOf(plugin, paths, instance.config), ...brokenListsOf(plugin)])
      .map((server) => ({ ...server, plugin: plugin.id })),
  );
  return [...own, ...bundled.filter(({ name }) => !own.some((server) => server.name === name))];
}

/** A file that cannot be read stands in for the servers that it would name. */
function brokenListsOf({ bundle }: PluginPackage): DeclaredServer[] {
  const broken = bundle?.faults.filter(({ part }) => part === "mcpServers") ?? [];
  return broken.map(({ file, message }) => ({ name: file, fault: message }));
}
