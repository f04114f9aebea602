import type { Capability } from "../capabilities/providers.ts";
import { CAPABILITIES } from "../capabilities/settings.ts";
import type { ConfigChange } from "../config/changes.ts";
import type { Config } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import { isRecord, listOf, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { SLOTS } from "../plugins/install/entries.ts";
import { pluginsOf } from "../plugins/manager.ts";

/** Puts `provider` first, and keeps the fallbacks that the user listed. */
function naming(config: Config, capability: Capability, provider?: string): ConfigChange {
  const path = CAPABILITIES[capability].key.split(".");
  const now = valueAt(config, path);
  if (provider === undefined) return { path, value: undefined };
  if (path.at(-1) !== "models") return { path: isRecord(now) ? [...path, "primary"] : path, value: provider };
  const listed = listOf(now);
  const first = listed.find((entry) => valueAt(entry, ["provider"]) === provider) ?? { provider };
  return { path, value: [first, ...listed.filter((entry) => entry !== first)] };
}

/** Names a capability's owner in the config. With no provider, the first that is set up owns it. */
export async function chooseOwner(host: Host, capability: Capability, provider?: string): Promise<void> {
  const { title, key, prefer } = CAPABILITIES[capability];
  await host.config.edit((config) => [naming(config, capability, provider)]);
  await pluginsOf(host).sync();
  const { isOff, choices } = prefer(host.config.current);
  if (!isOff && choices[0]?.provider === provider) return;
  const what = isOff ? `turns ${title} off` : `gives ${title} to "${choices[0]?.provider}"`;
  throw new Problem("CONFLICT", `${key} is saved, but another setting ${what}`, {
    fix: `Change that one in ${host.paths.configFile}.`,
  });
}

export interface Slot {
  kind: string;
  setting: string;
  /** Absent where the config leaves it to what is built in. */
  holder?: string;
  candidates: string[];
}

export function describeSlots(host: Host): Slot[] {
  const plugins = pluginsOf(host)
    .list()
    .map(({ plan }) => plan.plugin);
  return Object.entries(SLOTS).map(([kind, path]) => ({
    kind,
    setting: path.join("."),
    holder: valueAt(host.config.current, path) as string | undefined,
    candidates: plugins.filter(({ kinds }) => kinds.includes(kind)).map(({ id }) => id),
  }));
}

export async function chooseHolder(host: Host, kind: string, plugin?: string): Promise<void> {
  await host.config.edit([{ path: SLOTS[kind] as string[], value: plugin }]);
  await pluginsOf(host).sync();
}
