import type { Config } from "../config/setting.ts";
import type { Entry } from "../core/registry.ts";
import { isRecord, memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";

declare module "../core/registry.ts" {
  interface Contributions {
    /** Valid settings, in the shape of the config, that count where the user has set nothing. */
    defaults: Config;
  }
}

function beneath(above: unknown, below: unknown): unknown {
  if (!isRecord(above) || !isRecord(below)) return above ?? below;
  return { ...above, ...Object.fromEntries(Object.keys(below).map((key) => [key, beneath(above[key], below[key])])) };
}

const layered = memoize((layers: readonly Entry<"defaults">[]) =>
  memoize((config: Config) =>
    layers.map(({ item }) => item).reduce((above, below) => beneath(above, below) as Config, config),
  ),
);

/** The config with bundles' settings beneath the user's own, for reading those that a bundle may give. */
export function configWithDefaults({ registry, config }: Host): Config {
  return layered(registry.list("defaults"))(config.current);
}
