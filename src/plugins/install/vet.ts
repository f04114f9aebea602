import { Problem } from "../../core/errors.ts";
import { describeViolation, findViolation, type Violation, withDefaults } from "../../core/json-schema.ts";
import { listOf, valueAt } from "../../core/values.ts";
import { findApiUses } from "../api-uses.ts";
import { findCodeFaults } from "../code-faults.ts";
import { checkHostVersion } from "../host-version.ts";
import { isPluginId, readPackage } from "../manifest.ts";
import { declaredVariables, type PluginOrigin, type PluginPackage } from "../package.ts";
import { entryPath } from "./entries.ts";
import { readPackageJson } from "./package-json.ts";
import type { Job } from "./request.ts";

const MOST_DOUBTS_SHOWN = 5;

/** Refuses code that cannot load, and notes what it seems to register and what may fail later. */
export async function checkCode(plugin: PluginPackage, notes: string[]): Promise<void> {
  const { errors, doubts, files } = await findCodeFaults(plugin);
  if (errors.length > 0)
    throw new Problem("PLUGIN_INVALID", `Plugin "${plugin.id}" cannot load:\n  ${errors.join("\n  ")}`);
  const { registrations, hooks } = findApiUses(files);
  if (registrations.length > 0) notes.push(`Its code calls: ${registrations.join(", ")}`);
  if (hooks.length > 0) notes.push(`It hooks into: ${hooks.join(", ")}`);
  notes.push(...doubts.slice(0, MOST_DOUBTS_SHOWN).map((doubt) => `This may matter later: ${doubt}`));
}

/** The successor inherits the installed plugin's settings and secrets, and the trust that the user gave it. */
export async function checkSuccession(previous: PluginPackage, next: PluginPackage, job: Job): Promise<void> {
  const { id } = next;
  const [was, is] = [previous, next].map(({ rootDir }) => readPackageJson(rootDir).name);
  if (!job.force && was && is && was !== is) {
    throw new Problem(
      "CONFLICT",
      `The id "${id}" belongs to the installed package ${was}, and ${is} would get its settings`,
      {
        fix: `Uninstall "${id}" first, or add --force.`,
      },
    );
  }

  const settings = valueAt(job.host.config.current, [...entryPath(id), "config"]) ?? {};
  const violation = ({ configSchema = {} }: PluginPackage): Violation | undefined =>
    findViolation(configSchema, withDefaults(configSchema, settings));
  const broken = !job.force && !violation(previous) && violation(next);
  if (broken) {
    throw new Problem(
      "CONFIG_INVALID",
      `The new version of "${id}" rejects its present config: ${describeViolation(broken, "it")}`,
      {
        fix: "Change the config first, or add --force and change it afterwards.",
      },
    );
  }

  const gains = gainsOver(
    previous,
    next,
    valueAt(job.host.config.current, [...entryPath(id), "permissions"]) !== undefined,
  );
  if (!gains) return;
  const request = `The new version of "${id}" ${gains}`;
  if (job.dryRun) job.notes.push(`${request}.`);
  else if (!(await job.confirm?.(`${request}. Allow that?`))) {
    throw new Problem("REFUSED", request, { fix: "The installed version stays. To allow it, add --yes." });
  }
}

function gainsOver(previous: PluginPackage, next: PluginPackage, isRestrictedByUser: boolean): string | undefined {
  if (!previous.permissions && !isRestrictedByUser) return undefined;
  if (!next.permissions && !isRestrictedByUser) return "declares no permissions, so it would run fully trusted";
  const grants = (plugin: PluginPackage): string[] => [
    ...listOf(isRestrictedByUser ? [] : plugin.permissions),
    ...declaredVariables(plugin).map((name) => `the variable ${name}`),
    ...(plugin.kinds.includes("channel") ? ["to be a channel"] : []),
    ...plugin.channels.map((id) => `the settings of the channel ${id}`),
    ...plugin.providers.map((id) => `the keys of the provider ${id}`),
  ];
  const added = grants(next).filter((grant) => !grants(previous).includes(grant));
  return added.length > 0 ? `wants more permissions: ${added.join(", ")}` : undefined;
}

export function readValidPackage(dir: string, origin: PluginOrigin): PluginPackage {
  const plugin = readPackage(dir, origin);
  if (!plugin) {
    throw new Problem("PLUGIN_INVALID", `${dir} is not a plugin`, {
      fix: 'It needs an openclaw.plugin.json, or an "openclaw" field in its package.json.',
    });
  }
  if (plugin.error) throw new Problem("PLUGIN_INVALID", plugin.error);
  if (!isPluginId(plugin.id))
    throw new Problem("PLUGIN_INVALID", `"${plugin.id}" cannot be a plugin's id. Give ${dir} a manifest.`);
  checkHostVersion(plugin);
  return plugin;
}
