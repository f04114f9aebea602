import { operatorCaller } from "../../agent/agents.ts";
import { linesOf } from "../../channels/find.ts";
import { entriesOf } from "../../core/registry.ts";
import type { Scope } from "../../core/scope.ts";
import { isRecord, listOf } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { pluginsOf } from "../../plugins/manager.ts";
import type { PluginPackage } from "../../plugins/package.ts";
import { toolsFor } from "../../tools/catalog.ts";
import type { Tool } from "../../tools/tool.ts";
import { type Registrations, registrationsIn } from "./registrations.ts";
import { openStage, type PluginUnderTest } from "./stage.ts";

export interface PluginInspection {
  registered: Registrations;
  /** Where it departs from its manifest or from what the gateway expects, each as a sentence. */
  faults: string[];
}

/** Loads a plugin without starting its services, sees what it registered, and unloads it. */
export async function inspectPlugin(options: PluginUnderTest = {}): Promise<PluginInspection> {
  const { host, plugin, logs, demandLoaded, close } = await openStage(options);
  try {
    await pluginsOf(host).sync();
    demandLoaded();
    const scopes = pluginsOf(host).find(plugin.id).running?.scopes ?? [];
    const registered = registrationsIn(scopes);
    const faults = [...(await toolFaults(host, scopes)), ...channelFaults(scopes)];
    // An entry without a folder has no manifest of its author's.
    if (options.plugin || !options.entry) faults.push(...manifestFaults(plugin, registered));
    // Clashing names and unreadable accounts become warnings once they are looked for.
    await Promise.all([toolsFor(host, operatorCaller(host.config.current)), linesOf(host)]);
    faults.push(...scopes.flatMap(({ warnings }) => [...warnings]));
    await pluginsOf(host).close();
    const errors = logs.filter(({ level, source }) => level === "error" && source === plugin.id);
    return { registered, faults: [...faults, ...errors.map(({ message }) => `It logged an error: ${message}`)] };
  } finally {
    await close();
  }
}

/** Channels and providers are always held to the manifest, and the other lists if its `contracts` has them. */
function manifestFaults({ channels, providers, manifest }: PluginPackage, registered: Registrations): string[] {
  if (Object.keys(manifest).length === 0) return [];
  const contracts = Object.entries(isRecord(manifest.contracts) ? manifest.contracts : {});
  const lists = [
    { list: "channels", field: "channels", declared: channels },
    { list: "providers", field: "providers", declared: [...providers, ...listOf(manifest.cliBackends)] },
    ...contracts.map(([list, declared]) => ({ list, field: `contracts.${list}`, declared: listOf(declared) })),
  ];
  return lists.flatMap(({ list, field, declared }) => {
    const actual: unknown[] = registered[list as keyof Registrations] ?? [];
    const [missing, extra] = [without(declared, actual), without(actual, declared)];
    return [
      ...missing.map((name) => `The manifest's "${field}" names "${name}", which it does not register.`),
      ...extra.map((name) => `It registers "${name}", which the manifest's "${field}" does not name.`),
    ];
  });
}

const without = (names: unknown[], others: unknown[]): unknown[] => names.filter((name) => !others.includes(name));

async function toolFaults(host: Host, scopes: Scope[]): Promise<string[]> {
  const caller = operatorCaller(host.config.current);
  const sources = scopes.flatMap((scope) => entriesOf(scope, "tool"));
  const tools = sources.map(({ item: { tools }, scope }) =>
    typeof tools === "function" ? scope.run(() => tools(caller)) : tools,
  );
  return (await Promise.all(tools)).flat().flatMap(faultsOfTool);
}

function faultsOfTool({ name, description, parameters }: Tool): string[] {
  const { type, properties, required } = parameters;
  const undescribed = isRecord(properties) ? without(listOf(required), Object.keys(properties)) : [];
  return [
    ...(description === name ? [`The tool "${name}" has no description, so a model cannot tell when to use it.`] : []),
    ...(type === "object" ? [] : [`The parameters of the tool "${name}" must be a schema of type "object".`]),
    ...undescribed.map((key) => `The tool "${name}" requires "${key}", which is not among its properties.`),
  ];
}

function channelFaults(scopes: Scope[]): string[] {
  return scopes
    .flatMap((scope) => entriesOf(scope, "channel"))
    .filter(({ item }) => item.isActive && !item.send)
    .map(
      ({ item }) => `The channel "${item.id}" has no outbound.sendText, so a reply is lost if the gateway restarts.`,
    );
}
