import { memoize } from "../core/values.ts";
import { createLoader, type Loader } from "../plugins/loader/loader.ts";
import { realDirOf } from "../plugins/real-dir.ts";
import type { PluginLink } from "./link.ts";

/** The modules of one load of a plugin. */
export const loaderOf: (link: PluginLink) => Loader = memoize(({ plugin, cacheDir, globals, warn }) =>
  createLoader({ pluginId: plugin.id, rootDir: realDirOf(plugin), cacheDir, globals, warn }),
);
