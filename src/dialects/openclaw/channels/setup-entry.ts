import { type Fields, isRecord, valueAt } from "../../../core/values.ts";
import type { ChannelPlugin } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { createApi } from "../api.ts";
import { isSetUp } from "./accounts.ts";
import { channelPluginIn, toChannel } from "./register.ts";

/**
 * Registers a channel from its setup entry, if that is all that is wanted of it: it is being set up, switched off or
 * not configured. Resolves to false if the full entry should be loaded instead.
 */
export async function loadsSetupOnly(
  link: PluginLink,
  file: string,
  importEntry: (file: string) => Promise<unknown>,
): Promise<boolean> {
  const cfg = link.config();
  const { channels, setupOnly } = link.plugin;
  // Plugins for other things than channels have setup entries too.
  if (channels.length === 0) return false;
  const entry = await importEntry(file);
  const fields: Fields = isRecord(entry) ? entry : { register: entry };
  const plugin = await channelOf(link, fields);

  const isWanted = channels.some(
    (id) => valueAt(cfg, ["channels", id]) !== undefined && valueAt(cfg, ["channels", id, "enabled"]) !== false,
  );
  if (!setupOnly && isWanted && (!plugin || (await isSetUp(plugin, cfg)))) return false;
  if (plugin) link.add("channel", toChannel(link, plugin, false));
  else {
    const api = createApi(link, file);
    api.registrationMode = setupOnly ? "setup-only" : "setup-runtime";
    api.registerChannel = (registration) =>
      link.add("channel", toChannel(link, channelPluginIn(link, registration), false));
    await (fields.register as (api: unknown) => unknown)(api);
  }
  return true;
}

/** A setup entry holds its channel in one of several ways, or has a `register` that must be run to get it. */
async function channelOf(link: PluginLink, entry: Fields): Promise<ChannelPlugin | undefined> {
  const held =
    typeof entry.loadSetupPlugin === "function" ? await entry.loadSetupPlugin() : (entry.plugin ?? entry.channelPlugin);
  return held || typeof entry.register !== "function" ? channelPluginIn(link, held ?? entry) : undefined;
}
