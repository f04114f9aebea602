import { mkdirSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { currentScope } from "../../core/scope.ts";
import { McpConnection } from "../../mcp/connection.ts";
import { mcpServers } from "../../mcp/settings.ts";
import { toolPrefixOf } from "../../mcp/translate.ts";
import type { Loader } from "../../plugins/loader/loader.ts";
import type { PluginLink } from "../link.ts";
import { dataDirOf, serversOf } from "./servers.ts";

/** Offers a bundle's settings, MCP servers and hook packs. Its skills need no activation: they are read from its package. */
export async function activateBundle(link: PluginLink, loader: Loader): Promise<void> {
  for (const { message } of link.plugin.bundle?.faults ?? []) link.warn(message);
  for (const defaults of link.plugin.bundle?.defaults ?? []) link.add("defaults", defaults);
  addServers(link);
  if (link.plugin.bundle?.hookDirs.length) await (await import("./hook-packs.ts")).addHookPacks(link, loader);
}

function addServers(link: PluginLink): void {
  for (const { name, spec, fault } of serversOf(link.plugin, link.paths, link.pluginConfig())) {
    // The user's own entry of that name replaces the bundle's, or switches it off.
    const isReplaced = (): boolean => Object.hasOwn(mcpServers(link.config()), name);
    if (fault && !isReplaced()) link.warn(fault);
    if (!spec?.enabled) continue;
    if (spec.command) makeDataDir(link);
    const connection = new McpConnection(name, spec, link);
    currentScope()?.onClose(`MCP server "${name}"`, () => connection.close());
    link.add("tool", { names: [], prefix: toolPrefixOf(name), tools: () => (isReplaced() ? [] : connection.tools()) });
  }
}

/** Few servers use it, so a bundle that may not write still loads. */
function makeDataDir(link: PluginLink): void {
  try {
    mkdirSync(dataDirOf(link.paths, link.plugin), { recursive: true, mode: 0o700 });
  } catch (error) {
    link.warn(`Its servers have no data folder: ${messageOf(error)}`);
  }
}
