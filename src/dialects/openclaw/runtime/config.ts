import { changesBetween } from "../../../config/changes.ts";
import type { Config } from "../../../config/setting.ts";
import type { ConfigShape } from "../../../config/shape.ts";
import { Problem } from "../../../core/errors.ts";
import { type Fields, isRecord } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";

/** A running gateway applies every change by itself. */
const FOLLOW_UP = { mode: "auto", requiresRestart: false } as const;

export interface Written {
  path: string;
  nextConfig: Config;
  followUp: typeof FOLLOW_UP;
}

export interface ConfigRuntime {
  current(): Config;
  /** A copy, since plugins change what this gives and then write it back. */
  loadConfig(): ConfigShape;
  writeConfigFile(next: Config): Promise<void>;
  replaceConfigFile(params: { nextConfig: Config }): Promise<Written>;
  mutateConfigFile<Result>(params: {
    mutate(draft: ConfigShape, context: Fields): Result;
  }): Promise<Written & { result: Awaited<Result> }>;
}

export function configRuntime(link: PluginLink): ConfigRuntime {
  async function write(base: Config, next: Config): Promise<Written> {
    if (!isRecord(next))
      throw new Problem("BAD_INPUT", `Plugin "${link.plugin.id}" tried to write a config that is not an object.`);
    await link.host.config.edit(changesBetween(base, JSON.parse(JSON.stringify(next))));
    return { path: link.paths.configFile, nextConfig: link.config(), followUp: FOLLOW_UP };
  }
  return {
    current: () => link.config(),
    loadConfig: () => structuredClone(link.config()),
    writeConfigFile: async (next) => void (await write(link.config(), next)),
    replaceConfigFile: ({ nextConfig }) => write(link.config(), nextConfig),
    async mutateConfigFile({ mutate }) {
      const base = link.config();
      const draft = structuredClone(base);
      const result = await mutate(draft, { snapshot: { config: base, sourceConfig: base } });
      return { ...(await write(base, draft)), result };
    },
  };
}
