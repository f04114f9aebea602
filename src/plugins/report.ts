import { operatorCaller } from "../agent/agents.ts";
import { type Contributions, entriesOf, type Kind } from "../core/registry.ts";
import type { Host } from "../host/host.ts";
import { hiddenTools, toolsFor } from "../tools/catalog.ts";
import { warnOfBrokenSchemas } from "../tools/schema-faults.ts";
import { pluginsOf } from "./manager.ts";
import { type PluginRecord, recordOf } from "./record.ts";

/** What a plugin's code really registered, under the names that OpenClaw's `inspect` uses. */
export interface PluginReport {
  plugin: PluginRecord;
  capabilities: { kind: string; ids: string[] }[];
  tools: { names: string[]; optional: boolean }[];
  hiddenTools: { name: string; reason: string }[];
  typedHooks: { name: string; priority?: number }[];
  customHooks: { events: string[] }[];
  commands: string[];
  cliCommands: string[];
  services: string[];
  gatewayMethods: string[];
  httpRoutes: string[];
  httpRouteCount: number;
}

/** The kinds that are reported as capabilities, and the name of each. Their items have an `id`. */
const CAPABILITIES: Partial<Record<Kind, string>> = {
  modelProvider: "text-inference",
  channel: "channel",
  speech: "speech",
  imageUnderstanding: "media-understanding",
  audioUnderstanding: "media-understanding",
  videoUnderstanding: "media-understanding",
  imageGeneration: "image-generation",
  webSearch: "web-search",
  embeddings: "embedding",
  contextEngine: "context-engine",
};

export async function reportOn(host: Host, id: string): Promise<PluginReport> {
  const standing = pluginsOf(host).find(id);
  const scopes = standing.running?.scopes ?? [];
  const itemsOf = <K extends Kind>(kind: K): Contributions[K][] =>
    scopes.flatMap((scope) => entriesOf(scope, kind).map(({ item }) => item));
  const caller = operatorCaller(host.config.current);
  const hidden = await hiddenTools(host, caller);
  warnOfBrokenSchemas(host, await toolsFor(host, caller));
  const hooks = itemsOf("hook");

  return {
    plugin: recordOf(standing),
    capabilities: Object.entries(CAPABILITIES)
      .map(([kind, name]) => ({ kind: name, ids: itemsOf(kind as Kind).map((item) => (item as { id: string }).id) }))
      .filter(({ ids }) => ids.length > 0),
    tools: itemsOf("tool").map(({ names, optional = false }) => ({ names, optional })),
    hiddenTools: hidden.filter(({ scope }) => scope.id === id).map(({ name, reason }) => ({ name, reason })),
    typedHooks: hooks.filter(({ isCustom }) => !isCustom).map(({ label, priority }) => ({ name: label, priority })),
    customHooks: hooks.filter(({ isCustom }) => isCustom).map(({ label }) => ({ events: [label] })),
    commands: itemsOf("command").map(({ name }) => name),
    cliCommands: itemsOf("cli").flatMap(({ names }) => names),
    services: itemsOf("service").map((service) => service.id),
    gatewayMethods: itemsOf("method").map(({ name }) => name),
    httpRoutes: itemsOf("route").map(({ path }) => path),
    httpRouteCount: itemsOf("route").length,
  };
}

/** Every plugin's status, with the faults that are only looked for when someone asks. */
export function listPlugins(host: Host): PluginRecord[] {
  warnOfBrokenSchemas(host);
  return pluginsOf(host).list().map(recordOf);
}
