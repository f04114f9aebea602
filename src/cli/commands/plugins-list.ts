import type { Command } from "commander";
import type { Config } from "../../config/setting.ts";
import { formatDuration } from "../../core/deadline.ts";
import { messageOf } from "../../core/errors.ts";
import type { InstallRecord } from "../../plugins/install/shelf.ts";
import { describePlace } from "../../plugins/isolation/place.ts";
import { planPlugins } from "../../plugins/plan.ts";
import { type PluginRecord, recordOf, unknownPlugin } from "../../plugins/record.ts";
import type { PluginReport } from "../../plugins/report.ts";
import { callMethod, cliConfig, cliLog, findGateway, paths } from "../context.ts";
import { GROUPS } from "../groups.ts";
import { show } from "../output.ts";

type Report = Pick<PluginReport, "plugin"> & Partial<PluginReport> & { install?: InstallRecord };

export function defineListing(plugins: Command): void {
  plugins
    .command("list")
    .description("List the plugins, without running any")
    .option("--enabled", "leave out those that are off")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean; enabled?: boolean }) => {
      const shown = (await records()).filter(({ enabled }) => enabled || !options.enabled);
      show({ plugins: shown }, options, () => shown.flatMap(describeBriefly));
    });

  plugins
    .command("inspect <id>")
    .alias("info")
    .description("Show one plugin in full")
    .option("--runtime", "load it, and show what its code registers")
    .option("--json", "print JSON")
    .action(async (id: string, options: { json?: boolean; runtime?: boolean }) => {
      const { Shelf } = await import("../../plugins/install/shelf.ts");
      const gateway = await findGateway();
      const report = await (gateway?.call<Report>("plugins.inspect", { id }) ?? inspectHere(id, options.runtime));
      show({ ...report, install: new Shelf(paths).recordOf(id) }, options, describeFully);
    });
}

/** What the manifests and the config say, and of those that a running gateway tried, how that went. */
async function records(): Promise<PluginRecord[]> {
  const live = await (await findGateway())?.call<{ plugins: PluginRecord[] }>("plugins.list");
  let config: Config;
  try {
    config = cliConfig().current;
  } catch (error) {
    if (!live) throw error;
    cliLog().write("warn", "config", [`${messageOf(error)}\nThis list is the gateway's, from its last good config.`]);
    return live.plugins;
  }
  const { plans, warnings } = planPlugins(paths, config);
  for (const warning of warnings) cliLog().write("warn", "plugins", [warning]);
  return plans.map((plan) => {
    const planned = recordOf({ plan });
    const isTried = ({ id, enabled }: PluginRecord): boolean => id === planned.id && enabled;
    return (plan.status === "loaded" && live?.plugins.find(isTried)) || planned;
  });
}

async function inspectHere(id: string, runtime?: boolean): Promise<Report> {
  if (runtime) return callMethod("plugins.inspect", { id }, { plugins: true, inspected: id });
  const plugin = (await records()).find((record) => record.id === id);
  if (!plugin) throw unknownPlugin(id);
  return { plugin };
}

function describeBriefly({
  id,
  name,
  format,
  version,
  status,
  error,
  disabledReason,
  warnings,
}: PluginRecord): string[] {
  const columns = [
    id,
    name,
    `Format: ${format === "bundle" ? "bundle" : "native"}`,
    version,
    disabledReason ? `disabled: ${disabledReason}` : status,
  ];
  return [
    columns.filter(Boolean).join(" | "),
    ...(error ? [`  ${error}`] : []),
    ...warnings.map((warning) => `  Warning: ${warning}`),
  ];
}

function describeFully({ plugin, ...report }: Report): string[] {
  const rows: [string, string | string[] | undefined][] = [
    ["About", plugin.description],
    ["Folder", `${plugin.rootDir} (${plugin.origin})`],
    ["Installed", report.install && [report.install.spec, report.install.integrity ?? []].flat()],
    [
      "Bundle",
      plugin.bundleFormat && `${plugin.bundleFormat}, with ${plugin.bundleCapabilities?.join(", ") || "nothing"}`,
    ],
    ["Permissions", plugin.permissions ? plugin.permissions.join(", ") || "none" : "fully trusted"],
    ["Runs in", describePlace(plugin.isolation)],
    ["Load time", plugin.loadMs === undefined ? undefined : formatDuration(plugin.loadMs)],
    ["Capabilities", report.capabilities?.flatMap(({ kind, ids }) => ids.map((id) => `${kind}:${id}`))],
    ["Tools", report.tools?.map(({ names }) => names.join(", ") || "(made for each turn)")],
    ["Hooks", report.typedHooks?.map(({ name }) => name)],
    ["Events", report.customHooks?.flatMap(({ events }) => events)],
    ["Commands", report.commands?.map((name) => `/${name}`)],
    ["CLI commands", report.cliCommands?.map(describeCliCommand)],
    ["Services", report.services],
    ["Methods", report.gatewayMethods],
    ["HTTP routes", report.httpRoutes],
  ];
  return [
    ...describeBriefly(plugin),
    ...rows.flatMap(([label, value]) =>
      value?.length ? [`  ${`${label}:`.padEnd(14)}${[value].flat().join(", ")}`] : [],
    ),
    ...(plugin.bundleNotRun ?? []).map((line) => `  Not used: ${line}`),
    ...(report.hiddenTools ?? []).map(({ name, reason }) => `  The tool ${name} is hidden: ${reason}.`),
    ...(report.tools || plugin.status !== "loaded" ? [] : ["  Add --runtime to load it and see what it registers."]),
  ];
}

const describeCliCommand = (name: string): string =>
  Object.hasOwn(GROUPS, name) ? `${name} (never runs, because Pulseclaw has a command of that name)` : name;
