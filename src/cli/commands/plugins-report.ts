import type { InstallResult } from "../../plugins/install/result.ts";
import type { PluginRecord } from "../../plugins/record.ts";

const VERBS = {
  installed: ["Installed", "Would install"],
  updated: ["Updated", "Would update"],
  linked: ["Linked", "Would link"],
  "built-in": ["Enabled the built-in plugin", "Would enable the built-in plugin"],
};

export function describeInstall(result: InstallResult, isDryRun = false): string[] {
  const { outcome, plugin, previousVersion, record, provides, variables, needs, notes } = result;
  const { id, version, description, permissions } = plugin;
  if (outcome === "unchanged")
    return [`"${id}" is up to date with ${record?.spec}${version ? `, at ${version}` : ""}.`];

  const versions = [...new Set([previousVersion, version])].filter(Boolean).join(" -> ");
  const held = record?.heldScripts ?? [];
  const details = [
    description,
    ...Object.entries(provides).map(([kind, names]) => `Provides ${kind}: ${names.join(", ")}`),
    permissions
      ? `Permissions: ${permissions.join(", ") || "none"}. It runs in a process of its own.`
      : "It runs fully trusted, with all the access that the gateway has.",
    permissions && variables.length > 0 && `It may read these environment variables: ${variables.join(", ")}`,
    held.length > 0 && `The install scripts of ${held.join(", ")} were not run. If it needs them and you trust them:`,
    held.length > 0 && `  pulseclaw plugins update ${id} --allow-scripts ${held.join(",")}`,
    ...needs.flatMap(({ key, description, isRequired, command }) => [
      `It ${isRequired ? "needs" : "may need"} the setting "${key}"${description ? ` (${description.replace(/\.$/, "")})` : ""}:`,
      `  ${command}`,
    ]),
    ...notes,
    ...plugin.warnings.map((warning) => `Warning: ${warning}`),
  ];
  const isWaiting = plugin.error && needs.some(({ isRequired }) => isRequired);
  return [
    `${[VERBS[outcome][isDryRun ? 1 : 0], `"${id}"`, versions, record && `from ${record.source}`].filter(Boolean).join(" ")}.`,
    ...details.filter(Boolean).map((line) => `  ${line}`),
    ...(isDryRun
      ? []
      : [isWaiting ? "It will not load until it has what it needs." : describeStanding(plugin, result.isLive)]),
  ];
}

export function describeStanding({ id, error, disabledReason }: PluginRecord, isLive: boolean): string {
  if (error) return `But it ${isLive ? "failed to" : "cannot"} load: ${error}`;
  if (disabledReason) return `But it is off: ${disabledReason}`;
  return isLive
    ? "The running gateway has loaded it."
    : `It loads when the gateway starts. To try it now: pulseclaw plugins inspect ${id} --runtime`;
}
