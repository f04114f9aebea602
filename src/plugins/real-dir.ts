import { realPathOf } from "../core/files.ts";
import { memoize } from "../core/values.ts";
import type { PluginPackage } from "./package.ts";

/** Where the plugin's folder leads. An install points a link at a new folder, and discovery then makes a new package. */
export const realDirOf = memoize(({ rootDir }: PluginPackage): string => realPathOf(rootDir));
