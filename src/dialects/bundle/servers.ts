import path from "node:path";
import type { Paths } from "../../config/paths.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../core/values.ts";
import { type DeclaredServer, declareServer } from "../../mcp/check.ts";
import { serverSchema } from "../../mcp/settings.ts";
import type { PluginPackage } from "../../plugins/package.ts";

const REFERENCE = /\$\{(?:env:|user_config\.)?(\w+)(?::-([^}]{0,2000}))?\}/g;

export const dataDirOf = ({ stateDir }: Paths, { id }: PluginPackage): string => path.join(stateDir, "plugin-data", id);

/** A bundle's MCP servers, with variables filled in from the plugin's config and then from the environment. */
export function serversOf(plugin: PluginPackage, paths: Paths, pluginConfig: Fields): DeclaredServer[] {
  const places: Record<string, string> = {};
  for (const prefix of ["", "CLAUDE_", "CODEX_", "CURSOR_"]) {
    places[`${prefix}PLUGIN_ROOT`] = plugin.rootDir;
    places[`${prefix}PLUGIN_DATA`] = dataDirOf(paths, plugin);
  }
  const variables: Fields = { ...process.env, ...pluginConfig, ...places };

  return Object.entries(plugin.bundle?.mcpServers ?? {}).map(([name, written]): DeclaredServer => {
    const title = `The MCP server "${name}"`;
    const fill = (_: string, variable: string, fallback?: string): string => {
      const value = String(valueAt(variables, [variable]) ?? "") || fallback;
      if (value !== undefined) return value;
      throw new Problem("NOT_CONFIGURED", `${title} is off, because it needs the variable ${variable}`, {
        fix: `Set it in the environment, or as plugins.entries.${plugin.id}.config.${variable}.`,
      });
    };
    try {
      const given = parseInput(serverSchema, inOurKeys(written), title, "PLUGIN_INVALID");
      if (!given.enabled) return { name, spec: given };
      const spec = mapTexts(given, (text) => text.replaceAll(REFERENCE, fill));
      spec.cwd = path.resolve(plugin.rootDir, spec.cwd ?? ".");
      spec.env = { ...places, ...spec.env };
      return declareServer(name, spec);
    } catch (error) {
      return { name, fault: messageOf(error) };
    }
  });
}

/** Codex and Cursor have keys of their own for credentials, timeouts and filters. */
function inOurKeys(written: unknown): unknown {
  if (!isRecord(written)) return written;
  const fieldsIn = (value: unknown): Fields => (isRecord(value) ? value : {});
  const reference = (name: unknown): string => `\${${name}}`;
  const toMs = (seconds: unknown): number | undefined => (seconds ? Math.ceil(Number(seconds) * 1000) : undefined);
  const { bearer_token_env_var: bearer, env_http_headers: headerVariables, env_vars: passedOn } = written;
  return {
    enabled: written.disabled !== true,
    connectionTimeoutMs: toMs(written.startup_timeout_sec),
    requestTimeoutMs: toMs(written.tool_timeout_sec),
    toolFilter: { include: written.enabled_tools, exclude: written.disabled_tools },
    ...written,
    env: {
      ...Object.fromEntries(listOf(passedOn).map((name) => [name, reference(`${name}:-`)])),
      ...fieldsIn(written.env),
    },
    headers: {
      ...(bearer ? { Authorization: `Bearer ${reference(bearer)}` } : {}),
      ...Object.fromEntries(Object.entries(fieldsIn(headerVariables)).map(([key, name]) => [key, reference(name)])),
      ...fieldsIn(written.http_headers),
      ...fieldsIn(written.headers),
    },
  };
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, field: unknown) => (typeof field === "string" ? change(field) : field));
}
