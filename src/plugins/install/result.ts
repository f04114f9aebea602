import { listOf, valueAt } from "../../core/values.ts";
import type { PluginPackage } from "../package.ts";
import { planPlugins } from "../plan.ts";
import { type PluginRecord, recordOf } from "../record.ts";
import { type NeededSetting, neededSettings } from "./needed-config.ts";
import type { Applied, InstallHost } from "./request.ts";
import type { InstallRecord } from "./shelf.ts";

export interface InstallResult {
  outcome: "installed" | "updated" | "unchanged" | "linked" | "built-in";
  /** As `plugins list` now shows it. */
  plugin: PluginRecord;
  /** Whether that is the word of a running gateway. */
  isLive: boolean;
  previousVersion?: string;
  record?: InstallRecord;
  /** What its manifest says that it offers, by kind. */
  provides: Record<string, string[]>;
  /** The environment variables that it may read, if it has permissions. */
  variables: string[];
  needs: NeededSetting[];
  notes: string[];
}

type Details = Partial<Pick<InstallResult, "previousVersion" | "record" | "notes">> & { applied?: Applied };

export function resultFor(
  { paths, config }: InstallHost,
  plugin: PluginPackage,
  outcome: InstallResult["outcome"],
  { applied, ...details }: Details,
): InstallResult {
  const { plans, warnings } = planPlugins(paths, config.current);
  const plan = plans.find((each) => each.plugin.id === plugin.id);
  const entry = plan?.entry ?? {};
  const hidden = warnings.filter((warning) => warning.startsWith(`Plugin "${plugin.id}"`));
  return {
    ...details,
    outcome,
    isLive: applied?.plugin !== undefined,
    plugin:
      applied?.plugin ??
      recordOf({
        plan: {
          status: "loaded",
          entry,
          instances: [],
          ...plan,
          plugin: { ...plugin, ...(plan && locationOf(plan.plugin)) },
        },
      }),
    provides: providedBy(plugin),
    variables: variablesOf(plugin),
    needs: entry.instances ? [] : neededSettings(plugin, entry.config),
    notes: [...(details.notes ?? []), ...hidden],
  };
}

const locationOf = ({ rootDir, entryFiles }: PluginPackage): Partial<PluginPackage> => ({ rootDir, entryFiles });

export const variablesOf = ({ packageFields, manifest }: PluginPackage): string[] =>
  listOf(packageFields.env ?? manifest.env).map(String);

function providedBy({ manifest, channels, providers, kinds }: PluginPackage): Record<string, string[]> {
  const declared = Object.entries({
    channels,
    providers,
    ...(valueAt(manifest, ["contracts"]) ?? {}),
    skills: manifest.skills,
    kind: kinds,
  });
  const lists = declared.map(
    ([kind, names]) => [kind, listOf(names).filter((name) => typeof name === "string")] as const,
  );
  return Object.fromEntries(lists.filter(([, names]) => names.length > 0));
}
