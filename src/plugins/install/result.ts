import type { Config } from "../../config/setting.ts";
import { listOf, valueAt } from "../../core/values.ts";
import { planConfinement } from "../isolation/confinement.ts";
import { faults } from "../isolation/faults/notes.ts";
import { declaredVariables, type PluginPackage } from "../package.ts";
import { planPlugins } from "../plan.ts";
import { type PluginRecord, recordOf } from "../record.ts";
import { slotsOf } from "./entries.ts";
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
  const plan = planPlugins(paths, config.current).plans.find((each) => each.plugin.id === plugin.id);
  // A dry run has no plan, or that of the version that is installed.
  const { rootDir, entryFiles } = plan?.plugin ?? plugin;
  const entry = plan?.entry ?? {};
  const fresh = {
    plugin: { ...plugin, rootDir, entryFiles },
    confinement: planConfinement(plugin, entry, faults.read(paths, plugin.id)),
  };
  const record = applied?.plugin ?? recordOf({ plan: { status: "loaded", entry, instances: [], ...plan, ...fresh } });
  const isHidden = plan?.plugin.origin === "config" && plugin.origin === "global";
  const disabledReason = isHidden
    ? `the linked folder ${rootDir} has the same id. To use this copy, run: pulseclaw plugins uninstall ${plugin.id}`
    : record.disabledReason;
  return {
    ...details,
    outcome,
    isLive: applied?.plugin !== undefined,
    plugin: { ...record, disabledReason },
    provides: providedBy(plugin),
    variables: declaredVariables(plugin),
    needs: entry.instances ? [] : neededSettings(plugin, entry.config),
    notes: [...(details.notes ?? []), ...setUpNotes(plugin, config.current)],
  };
}

function setUpNotes(plugin: PluginPackage, config: Config): string[] {
  const idleChannels = plugin.channels.filter((id) => valueAt(config, ["channels", id]) === undefined);
  return [
    ...idleChannels.map((id) => `Its channel starts once it has settings: pulseclaw channels add ${id}`),
    ...slotsOf(plugin).map((slot) =>
      [plugin.id, undefined].includes(valueAt(config, slot) as string)
        ? `It fills ${slot.join(".")}, in place of what is built in.`
        : `Another plugin has its slot. To switch: pulseclaw config set ${slot.join(".")} ${plugin.id}`,
    ),
  ];
}

function providedBy({ manifest, channels, providers, kinds, bundle }: PluginPackage): Record<string, string[]> {
  const declared = Object.entries({
    channels,
    providers,
    ...(valueAt(manifest, ["contracts"]) ?? {}),
    skills: manifest.skills,
    kind: kinds,
    content: bundle?.capabilities,
  });
  const lists = declared.map(
    ([kind, names]) => [kind, listOf(names).filter((name) => typeof name === "string")] as const,
  );
  return Object.fromEntries(lists.filter(([, names]) => names.length > 0));
}
