import { existsSync } from "node:fs";
import path from "node:path";
import { findIneffective } from "../config/ineffective.ts";
import { resolveUserPath } from "../config/paths.ts";
import { readConfig } from "../config/read.ts";
import { SETTINGS } from "../host/settings.ts";
import { LOAD_PATHS, listAt, removing } from "../plugins/install/entries.ts";
import { Shelf } from "../plugins/install/shelf.ts";
import { pluginsOf } from "../plugins/manager.ts";
import type { Check, Finding } from "./check.ts";

export const checkConfig: Check = ({ paths }) => {
  const { config, warnings, describe } = readConfig(paths, SETTINGS);
  return [...warnings, ...findIneffective(config, SETTINGS).map(describe)].map((problem) => ({
    level: "warning",
    problem,
  }));
};

/** Plugins that the config names and that are absent, or that hide one another. */
export const checkDiscovery: Check = (host) => {
  const { config, paths } = host;
  return pluginsOf(host).warnings.map((problem): Finding => {
    const dead = listAt(config.current, LOAD_PATHS).find((each) => {
      const location = resolveUserPath(each, paths.stateDir);
      // If the parent is gone too, it may be a disk that is not mounted.
      return problem.includes(`${location},`) && !existsSync(location) && existsSync(path.dirname(location));
    });
    const finding = { level: "warning", plugin: /"([^"]+)"/.exec(problem)?.[1] ?? "plugins", problem } as const;
    if (dead === undefined) return finding;
    async function repair(): Promise<void> {
      await config.edit((current) => removing(current, LOAD_PATHS, (each) => each === dead));
      await pluginsOf(host).sync();
    }
    return { ...finding, fix: "Remove it from that list.", repair };
  });
};

export const checkInstalls: Check = (host) => {
  const shelf = new Shelf(host.paths);
  const findings = shelf.ids().flatMap((id): Finding[] => {
    const held = shelf.recordOf(id)?.heldScripts ?? [];
    if (held.length === 0) return [];
    const problem = `The install scripts of ${held.join(", ")} were not run, so what needs a build may not work.`;
    return [
      {
        level: "warning",
        plugin: id,
        problem,
        fix: `If you trust them, run: pulseclaw plugins update ${id} --allow-scripts ${held.join(",")}`,
      },
    ];
  });

  for (const id of shelf.brokenLinks()) {
    const problem = `${shelf.pathOf(id)} is a link to a folder that is gone.`;
    findings.push({
      level: "error",
      plugin: id,
      problem,
      fix: `Install it again, or run: pulseclaw plugins uninstall ${id}`,
    });
  }
  return findings;
};
