import type { JsonSchema } from "../core/json-schema.ts";
import { type Fields, isRecord, valueAt } from "../core/values.ts";
import { entryPath } from "./install/entries.ts";
import type { PluginPlan } from "./plan.ts";

/** A part of the config file that is one plugin's: its own config, an instance's, or a channel's. */
export interface Section {
  title: string;
  path: string[];
  schema?: JsonSchema;
  hints: Fields;
  /** An instance's config is laid over the one at this path. */
  basePath?: string[];
  /** Whether instances add to it, so that it need not be valid alone. */
  isPartial?: boolean;
}

export const fieldsOr = (value: unknown): Fields | undefined => (isRecord(value) ? value : undefined);

export function sectionsOf({ plugin, entry }: PluginPlan): Section[] {
  const { id } = plugin;
  const own = { schema: plugin.configSchema, hints: fieldsOr(plugin.manifest.uiHints) ?? {} };
  const basePath = [...entryPath(id), "config"];
  const hasOwn = entry.config !== undefined || Object.keys(fieldsOr(own.schema?.properties) ?? {}).length > 0;
  const main = { ...own, title: "Plugin", path: basePath, isPartial: entry.instances !== undefined };
  return [
    // A channel's plugin mostly keeps all of its settings under the channel.
    ...(hasOwn || plugin.channels.length === 0 ? [main] : []),
    ...Object.keys(entry.instances ?? {}).map((name) => {
      return { ...own, title: `Instance ${name}`, path: [...entryPath(id), "instances", name, "config"], basePath };
    }),
    ...plugin.channels.map((channel) => {
      const declared = (key: string) => fieldsOr(valueAt(plugin.manifest, ["channelConfigs", channel, key]));
      const [schema, hints = {}] = [declared("schema"), declared("uiHints")];
      return { title: `Channel ${channel}`, path: ["channels", channel], schema, hints };
    }),
  ];
}
