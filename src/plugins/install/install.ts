import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import path from "node:path";
import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { listOf, valueAt } from "../../core/values.ts";
import { discoverPlugins } from "../discover.ts";
import { clearFault } from "../isolation/faults/notes.ts";
import { readPackage } from "../manifest.ts";
import type { PluginPackage } from "../package.ts";
import { installDependencies } from "./dependencies.ts";
import { enabling } from "./entries.ts";
import { switchPlugin } from "./manage.ts";
import type { Applied, Fetched, InstallHost, InstallOptions, Job } from "./request.ts";
import { type InstallResult, resultFor } from "./result.ts";
import { type InstallRecord, Shelf } from "./shelf.ts";
import { sourceFor } from "./sources.ts";
import { checkCode, checkSuccession, readValidPackage } from "./vet.ts";

/** Fetches, checks and enables a plugin. If it fails, or is killed, what was there before is still whole. */
export async function installPlugin(
  host: InstallHost,
  spec: string,
  options: InstallOptions = {},
): Promise<InstallResult> {
  const builtIn = builtInFor(host, spec);
  if (!builtIn) return withJob(host, options, (job) => stage(spec, job));
  if (!options.dryRun) await switchPlugin(host, builtIn.id, true);
  const applied = options.dryRun ? undefined : await options.apply?.(builtIn.id);
  const note = `To get the published package instead, install npm:${spec}.`;
  return resultFor(host, builtIn, "built-in", { applied, notes: spec === builtIn.id ? [] : [note] });
}

/** Fetches an installed plugin again from where it came, or from `spec`. It stays enabled or disabled as it was. */
export function updatePlugin(
  host: InstallHost,
  id: string,
  options: InstallOptions & { spec?: string } = {},
): Promise<InstallResult> {
  return withJob(host, options, (job) => {
    const record = new Shelf(host.paths).recordOf(id);
    if (record) return stage(options.spec ?? record.spec, job, id);
    throw new Problem(
      "NOT_FOUND",
      `No plugin "${id}" was installed by \`plugins install\`, so there is no source to update it from`,
      {
        fix: "A linked plugin needs only `pulseclaw plugins reload`, and built-in ones come with Pulseclaw.",
      },
    );
  });
}

function builtInFor({ paths, config }: InstallHost, spec: string): PluginPackage | undefined {
  if (existsSync(spec) || /^[./~]/.test(spec)) return undefined;
  const name = spec.replace(/(?<=.)@[^/@]*$/, "");
  return discoverPlugins(paths, config.current).plugins.find(
    ({ id, origin, manifest }) => origin === "bundled" && (id === spec || listOf(manifest.replaces).includes(name)),
  );
}

function withJob(
  host: InstallHost,
  options: InstallOptions,
  work: (job: Job) => Promise<InstallResult>,
): Promise<InstallResult> {
  if (valueAt(host.config.current, ["security", "installPolicy", "enabled"]) === true) {
    throw new Problem(
      "REFUSED",
      "security.installPolicy asks for a check of each install, which Pulseclaw cannot run",
      {
        fix: "Remove that setting to install without it.",
      },
    );
  }
  const shelf = new Shelf(host.paths);
  if (shelf.isLocked) options.onProgress?.("Waiting for another install to end");
  return shelf.locked(async () => {
    options.signal?.throwIfAborted();
    const scratchDir = await shelf.newFolder();
    try {
      return await work({ ...options, host, scratchDir, notes: [] });
    } finally {
      await rm(scratchDir, { recursive: true, force: true });
    }
  });
}

async function stage(spec: string, job: Job, updatedId?: string): Promise<InstallResult> {
  const { host, notes } = job;
  const shelf = new Shelf(host.paths);
  const fetched = await sourceFor(spec).fetch(spec, job);
  const plugin = await inUsersTerms(fetched, () => readValidPackage(fetched.dir, "global"));
  const { id } = plugin;
  if (updatedId && id !== updatedId) {
    throw new Problem("CONFLICT", `${spec} is now the plugin "${id}", not "${updatedId}"`, {
      fix: `Install it, and uninstall "${updatedId}".`,
    });
  }

  const previous = existsSync(shelf.pathOf(id)) ? readPackage(shelf.pathOf(id), "global") : undefined;
  const earlier = shelf.recordOf(id);
  if (earlier?.spec === fetched.spec && fetched.integrity) {
    if (earlier.integrity !== fetched.integrity) noteIfRepublished(earlier, plugin, notes);
    else if (updatedId && !job.allowScripts?.length) return resultFor(host, plugin, "unchanged", { record: earlier });
  }
  if (previous) await checkSuccession(previous, plugin, job);

  const allowScripts = [...new Set([...(updatedId ? (earlier?.allowScripts ?? []) : []), ...(job.allowScripts ?? [])])];
  const heldScripts = await installDependencies(fetched, {
    ...job,
    allowScripts: job.dryRun ? [] : allowScripts,
  }).catch((error: unknown) => {
    // The assistants that bundles are made for install none, and a bundle's skills need none.
    if (!plugin.bundle) throw error;
    notes.push(`Its servers and scripts may not run. ${messageOf(error)}`);
    return [];
  });
  await inUsersTerms(fetched, () => checkCode(plugin, notes));
  job.signal?.throwIfAborted();

  const { dir, originalDir: _, ...provenance } = fetched;
  const record = {
    ...provenance,
    version: plugin.version,
    installedAt: new Date().toISOString(),
    allowScripts,
    heldScripts,
  };
  const applied = job.dryRun ? undefined : await swapIn(plugin, dir, record, job, !updatedId);
  return resultFor(host, plugin, previous ? "updated" : "installed", {
    record,
    previousVersion: previous?.version,
    notes,
    applied,
  });
}

/** A registry should never change a release. */
function noteIfRepublished({ source, version }: InstallRecord, next: PluginPackage, notes: string[]): void {
  const isRepublished = (source === "npm" || source === "clawhub") && version === next.version;
  if (isRepublished) notes.push(`Version ${version} now has other contents than when it was installed.`);
}

async function swapIn(
  plugin: PluginPackage,
  dir: string,
  record: InstallRecord,
  job: Job,
  shouldEnable: boolean,
): Promise<Applied | undefined> {
  const { host, notes } = job;
  const { id } = plugin;
  const shelf = new Shelf(host.paths);
  const [outgoing, incoming] = [shelf.versionOf(id), await shelf.add(id, dir, record)];
  const aside = await shelf.setAside(shelf.pathOf(id));
  await shelf.use(id, incoming);
  let applied: Applied | undefined;
  try {
    if (shouldEnable) await host.config.edit((current) => enabling(current, plugin));
    // What the old code did is not held against the new.
    clearFault(host.paths, id);
    applied = await job.apply?.(id);
    if (outgoing && applied?.failure && applied.plugin?.status === "loaded" && !job.force) {
      throw new Problem("PLUGIN_FAILED", `The new version of "${id}" failed to load: ${applied.failure}`, {
        fix: "The old version stays installed.",
      });
    }
  } catch (error) {
    await (outgoing ? shelf.use(id, outgoing) : rm(shelf.pathOf(id)));
    if (aside) await rename(aside, shelf.pathOf(id));
    await job.apply?.(id);
    await rm(incoming, { recursive: true });
    throw error;
  }
  if (aside) notes.push(`The folder that was at ${shelf.pathOf(id)} is now at ${aside}.`);
  // A gateway runs the outgoing version until its successor is ready.
  await shelf.sweep(outgoing);
  return applied;
}

/** An error should name the user's own folder or package, not our copy of it, which is about to go. */
async function inUsersTerms<T>({ dir, originalDir, spec }: Fetched, work: () => T): Promise<Awaited<T>> {
  try {
    return await work();
  } catch (cause) {
    if (!isProblem(cause)) throw cause;
    const message = messageOf(cause).replaceAll(dir, originalDir ?? path.basename(spec));
    throw new Problem(cause.code, `${message}\nNothing was installed.`, { cause });
  }
}
