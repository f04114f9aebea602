import { readdir } from "node:fs/promises";
import path from "node:path";
import { isProblem, messageOf, Problem } from "../../../core/errors.ts";
import { integrityOf } from "../integrity.ts";
import { readPackageJson } from "../package-json.ts";
import { npm } from "../programs.ts";
import type { Fetched, Job, Source } from "../request.ts";
import { clawHubSettings } from "../settings.ts";
import { formatPackageName, type PackageName, parsePackageName } from "./package-name.ts";

async function fetchFromNpm(wanted: PackageName, job: Job): Promise<Fetched> {
  const spec = formatPackageName(wanted);
  const doing = `Fetching ${spec} from npm`;
  job.onProgress?.(doing);
  // npm holds the download against the registry's own hash.
  await npm(["pack", "--prefer-online", "--", spec], job.scratchDir, doing, job);
  const file = path.join(job.scratchDir, (await readdir(job.scratchDir)).find((name) => name.endsWith(".tgz")) ?? "");
  const { unpack } = await import("../archive.ts");
  const dir = await unpack(file, job.scratchDir, spec);
  const recorded = job.pin ? `${wanted.name}@${readPackageJson(dir).version}` : spec;
  return { source: "npm", spec: `npm:${recorded}`, integrity: await integrityOf(file), dir };
}

/** A private package's name is not told to ClawHub, where a stranger could publish under it. */
async function hasOwnRegistry({ name }: PackageName, job: Job): Promise<boolean> {
  if (!name.startsWith("@")) return false;
  const registry = await npm(
    ["config", "get", `${name.split("/")[0]}:registry`],
    job.scratchDir,
    "Reading npm's settings",
    job,
  );
  return registry.trim() !== "undefined";
}

/** `npm:NAME`, `clawhub:NAME`, or a bare name, which is looked for on ClawHub and then on npm. */
export const registrySource: Source = {
  accepts: () => true,
  async fetch(spec, job) {
    const wanted = parsePackageName(spec);
    if (spec.startsWith("npm:")) return fetchFromNpm(wanted, job);
    const { enabled } = clawHubSettings(job.host.config.current);
    const { ClawHub } = await import("./clawhub.ts");
    const hub = new ClawHub(job);
    if (spec.startsWith("clawhub:")) {
      if (!enabled) throw new Problem("REFUSED", "ClawHub is switched off by plugins.clawhub.enabled.");
      return hub.download(await hub.find(wanted));
    }
    if (!enabled || (await hasOwnRegistry(wanted, job))) return fetchFromNpm(wanted, job);

    const release = await hub.find(wanted, { isHurried: true }).catch((error: unknown) => {
      job.signal?.throwIfAborted();
      if (isProblem(error, "REFUSED")) throw error;
      if (!isProblem(error, "NOT_FOUND")) job.onProgress?.(`${messageOf(error)} Trying npm`);
    });
    return release ? hub.download(release) : fetchFromNpm(wanted, job);
  },
};
