import type { Awaitable } from "../../core/values.ts";
import {
  definePluginEntry,
  type OpenClawPluginApi,
  type OpenClawPluginDefinition,
  type PluginEntryOptions,
} from "../entry/plugin-entry.ts";
import type { ChannelPlugin } from "./contract.ts";

type Registrar = (api: OpenClawPluginApi) => Awaitable<unknown>;

export interface ChannelEntryOptions<Account> extends Omit<PluginEntryOptions, "register"> {
  plugin: ChannelPlugin<Account>;
  setRuntime?(runtime: OpenClawPluginApi["runtime"]): void;
  registerCliMetadata?: Registrar;
  registerCapabilities?: Registrar;
}

/**
 * Makes the default export of a channel plugin. The channel is registered in every mode, and the rest only in `full`.
 *
 * @example export default defineChannelPluginEntry({ id: "acme", plugin: acmeChannel });
 */
export function defineChannelPluginEntry<Account>(
  options: ChannelEntryOptions<Account>,
): OpenClawPluginDefinition & { channelPlugin: ChannelPlugin<Account> } {
  const { plugin, setRuntime, registerCliMetadata, registerFull, registerCapabilities, ...entry } = options;
  const definition = definePluginEntry({
    ...entry,
    async register(api) {
      setRuntime?.(api.runtime);
      api.registerChannel({ plugin });
      if (api.registrationMode !== "full") return;
      for (const step of [registerCliMetadata, registerFull, registerCapabilities]) {
        // A plugin's own tests call `register` without waiting, so only a step that is itself async is awaited.
        const result = step?.(api);
        if (result) await result;
      }
    },
  });
  return Object.assign(definition, { channelPlugin: plugin, setChannelRuntime: setRuntime });
}

/** Makes the default export of a setup entry: the channel, without the code that only a running one needs. */
export function defineSetupPluginEntry<Plugin>(plugin: Plugin): { plugin: Plugin } {
  return { plugin };
}
