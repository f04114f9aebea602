import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { isProblem } from "../../core/errors.ts";
import { listOf } from "../../core/values.ts";
import type { PluginLink } from "../../dialects/link.ts";
import { createApi } from "../../dialects/openclaw/api.ts";
import { HOOK_NAMES } from "../../dialects/openclaw/hook-names.ts";
import { UNSUPPORTED_METHODS } from "../../dialects/openclaw/part-methods.ts";
import { findApiUses } from "../api-uses.ts";
import { findCodeFaults } from "../code-faults.ts";
import { installDependencies } from "../install/dependencies.ts";
import type { Fetched, InstallHost, InstallOptions, Job } from "../install/request.ts";
import { sourceFor } from "../install/sources.ts";
import { readValidPackage } from "../install/vet.ts";
import type { PluginPackage } from "../package.ts";
import { findEarlyNeeds } from "./early-needs.ts";

export interface Compatibility {
  id?: string;
  version?: string;
  /** `partly`: nothing is sure to stop it from loading, and whatever in it needs one of `lacks` will not work. */
  verdict: "works" | "partly" | "fails";
  /** Each is sure to stop it from loading. */
  errors: string[];
  lacks: string[];
  notes: string[];
}

/** Fetches a package and its dependencies into a temporary folder, and reads it. None of its code or scripts runs. */
export async function checkPackage(host: InstallHost, spec: string, options: InstallOptions): Promise<Compatibility> {
  const scratchDir = await realpath(await mkdtemp(path.join(tmpdir(), "pulseclaw-check-")));
  try {
    const job: Job = { ...options, host, scratchDir, notes: [] };
    const fetched = await sourceFor(spec).fetch(spec, job);
    const found = await examine(fetched, job);
    const inItsTerms = (texts: string[]): string[] =>
      texts.map((text) => text.replaceAll(fetched.dir + path.sep, "").replaceAll(fetched.dir, spec));
    const [errors, lacks] = [inItsTerms(found.errors), inItsTerms(found.lacks)];
    const verdict = errors.length > 0 ? "fails" : lacks.length > 0 ? "partly" : "works";
    return { ...found, verdict, errors, lacks, notes: job.notes };
  } finally {
    await rm(scratchDir, { recursive: true, force: true });
  }
}

async function examine(fetched: Fetched, job: Job): Promise<Omit<Compatibility, "verdict" | "notes">> {
  let plugin: PluginPackage;
  try {
    plugin = readValidPackage(fetched.dir, "global");
  } catch (error) {
    if (isProblem(error)) return { errors: [error.message], lacks: [] };
    throw error;
  }
  const { id, version, bundle } = plugin;
  if (bundle) return { id, version, errors: [], lacks: bundle.notRun };
  const held = await installDependencies(fetched, job);
  if (held.length > 0) job.notes.push(`It may need install scripts: --allow-scripts ${held.join(",")}`);
  return { id, version, ...(await findNeeds(plugin)) };
}

/** What a plugin's code asks for and will not get, as far as its text shows. */
export async function findNeeds(plugin: PluginPackage): Promise<Pick<Compatibility, "errors" | "lacks">> {
  const { errors, doubts, files, loadedAtOnce } = await findCodeFaults(withSetupEntry(plugin));
  const { registrations, runtimeMembers, hooks } = findApiUses(files);
  // Nothing is called on this `api`, so it needs no host behind it.
  const api = createApi({ plugin } as PluginLink, "");
  const absent = [
    ...registrations
      .filter((name) => !(name in api) || UNSUPPORTED_METHODS.includes(name))
      .map((name) => `api.${name}`),
    ...runtimeMembers.filter((name) => !(name in api.runtime)).map((name) => `api.runtime.${name}`),
    ...hooks.filter((name) => !(name in HOOK_NAMES)).map((name) => `the hook "${name}"`),
  ];
  if (errors.length === 0) errors.push(...loadedAtOnce.flatMap(findEarlyNeeds));
  return { errors, lacks: [...doubts, ...absent.map((what) => `It uses ${what}, which Pulseclaw does not have.`)] };
}

export const withSetupEntry = (plugin: PluginPackage): PluginPackage => ({
  ...plugin,
  entryFiles: [...plugin.entryFiles, ...listOf(plugin.setupEntryFile)],
});
