import { fileURLToPath } from "node:url";
import { Problem } from "../../core/errors.ts";
import { type Fields, isRecord, lazy } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { loaderOf } from "../../dialects/plugin-loader.ts";
import type { ChannelPlugin } from "../channels/contract.ts";
import { type ChannelEntryOptions, defineChannelPluginEntry } from "../channels/entry.ts";
import type { OpenClawPluginDefinition } from "./plugin-entry.ts";

/** An export of one of the plugin's own modules, which is not loaded until it is needed. */
export interface BundledEntryReference {
  specifier: string;
  exportName?: string;
}

export function loadBundledEntryExportSync<Value>(
  importMetaUrl: string,
  { specifier, exportName = "default" }: BundledEntryReference,
): Value {
  const link = currentLink();
  const exports = loaderOf(link).require(specifier, fileURLToPath(importMetaUrl)) as Fields;
  const value = exports[exportName] ?? (isRecord(exports.default) ? exports.default[exportName] : undefined);
  if (value !== undefined || exportName === "default") return (value ?? exports) as Value;
  throw new Problem(
    "PLUGIN_INVALID",
    `Plugin "${link.plugin.id}" names the export "${exportName}" of ${specifier}, which has none such.`,
  );
}

interface References {
  importMetaUrl: string;
  plugin: BundledEntryReference;
  /** The function that takes `api.runtime`. */
  runtime?: BundledEntryReference;
}

const runtimeSetter =
  ({ importMetaUrl, runtime }: References) =>
  (given: unknown): void =>
    runtime && loadBundledEntryExportSync<(runtime: unknown) => void>(importMetaUrl, runtime)(given);

/** Like `defineChannelPluginEntry`, for a channel that names its modules and leaves loading them to the host. */
export function defineBundledChannelEntry(
  options: Omit<ChannelEntryOptions<unknown>, "plugin" | "configSchema"> & References,
): OpenClawPluginDefinition {
  const { id, name, description, importMetaUrl } = options;
  const entry = lazy(() => {
    const plugin = loadBundledEntryExportSync<ChannelPlugin>(importMetaUrl, options.plugin);
    return defineChannelPluginEntry({ ...options, plugin, setRuntime: runtimeSetter(options) });
  });
  return { id, name, description, register: (api) => entry().register?.(api) };
}

/** Like `defineSetupPluginEntry`, for the same kind of channel. */
export function defineBundledChannelSetupEntry(options: References): {
  loadSetupPlugin(): unknown;
  setChannelRuntime(runtime: unknown): void;
} {
  return {
    loadSetupPlugin: () => loadBundledEntryExportSync(options.importMetaUrl, options.plugin),
    setChannelRuntime: runtimeSetter(options),
  };
}
