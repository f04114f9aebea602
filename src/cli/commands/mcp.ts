import type { Command } from "commander";
import { messageOf } from "../../core/errors.ts";
import type { DeclaredServer } from "../../mcp/check.ts";
import { McpConnection } from "../../mcp/connection.ts";
import { surveyServers } from "../../plugins/mcp-servers.ts";
import { cliConfig, cliLog, paths } from "../context.ts";
import { show } from "../output.ts";

/** A server's entry is left out, since it may hold keys. */
interface ServerRecord {
  name: string;
  plugin?: string;
  enabled: boolean;
  error?: string;
  tools?: string[];
}

export function define(mcp: Command): void {
  mcp
    .command("list")
    .description("List the MCP servers of the config and of bundles")
    .option("--probe", "start each one, and list its tools")
    .option("--json", "print JSON")
    .action(async (options: { probe?: boolean; json?: boolean }) => {
      const declared = surveyServers(paths, cliConfig().current);
      const servers = await Promise.all(declared.map((server) => recordOf(server, options.probe)));
      const none = "There are no MCP servers. Add one under mcp.servers, or install a bundle.";
      show({ servers }, options, () => (servers.length > 0 ? servers.map(describe) : [none]));
      if (options.probe && servers.some(({ error }) => error)) process.exitCode = 1;
    });

  mcp
    .command("serve")
    .description("Offer the plugins' tools to an MCP client, over stdio")
    .option("--agent <id>", "whose tool policy applies")
    .action(async ({ agent }: { agent?: string }) => (await import("./mcp-serve.ts")).serve(agent));
}

async function recordOf(
  { name, plugin, spec, fault }: DeclaredServer & { plugin?: string },
  probe?: boolean,
): Promise<ServerRecord> {
  const record = { name, plugin, enabled: spec?.enabled !== false, error: fault };
  if (!probe || fault || !spec?.enabled) return record;
  const connection = new McpConnection(name, spec, { log: cliLog().logger(plugin ?? "mcp"), warn: () => {} });
  try {
    return { ...record, tools: (await connection.probe()).map((tool) => tool.name) };
  } catch (error) {
    return { ...record, error: cliLog().redact(messageOf(error)) };
  } finally {
    await connection.close();
  }
}

function describe({ name, plugin = "mcp.servers", enabled, error, tools }: ServerRecord): string {
  const state = enabled ? (tools ? tools.join(", ") || "no tools" : "set up") : "disabled";
  return `${name} | ${plugin} | ${error ?? state}`;
}
