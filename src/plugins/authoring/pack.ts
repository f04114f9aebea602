import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Problem } from "../../core/errors.ts";
import { realPathOf } from "../../core/files.ts";
import { integrityOf } from "../install/integrity.ts";
import { readPackageJson } from "../install/package-json.ts";
import { npm } from "../install/programs.ts";
import type { InstallHost, InstallOptions } from "../install/request.ts";
import { readValidPackage } from "../install/vet.ts";
import { scanPackage } from "../loader/scan.ts";
import { type Compatibility, checkPackage, withSetupEntry } from "./compatibility.ts";
import { findPublishingFaults } from "./published-files.ts";

export interface Packed extends Compatibility {
  file: string;
  integrity: string;
}

/** Builds and packs a plugin, and keeps the tarball only if a user could install it. */
export async function packPlugin(
  host: InstallHost,
  dir: string,
  outDir: string,
  options: InstallOptions,
): Promise<Packed> {
  const { name, version, scripts } = readPackageJson(dir);
  if (!name || !version) throw new Problem("PLUGIN_INVALID", `${dir} needs a package.json with a name and a version.`);
  const scratchDir = mkdtempSync(path.join(tmpdir(), "pulseclaw-pack-"));
  try {
    options.onProgress?.("Packing");
    const withScripts = (args: string[], doing: string) =>
      npm([...args, "--ignore-scripts=false"], dir, doing, options);
    if (scripts.build && !scripts.prepack && !scripts.prepare) await withScripts(["run", "build"], "Building");
    await withScripts(["pack", `--pack-destination=${scratchDir}`], "Packing");
    const tarball = path.join(scratchDir, readdirSync(scratchDir)[0] as string);
    const checked = await checkPackage(host, tarball, options);
    const errors = [...checked.errors, ...(await faultsOfFolder(dir))];
    if (errors.length > 0) {
      const list = errors.map((error) => error.replaceAll(tarball, "the tarball")).join("\n  ");
      throw new Problem("PLUGIN_INVALID", `${name} was not packed:\n  ${list}`);
    }
    const file = path.join(outDir, path.basename(tarball));
    mkdirSync(outDir, { recursive: true });
    copyFileSync(tarball, file);
    return { ...checked, file, integrity: await integrityOf(file) };
  } finally {
    rmSync(scratchDir, { recursive: true, force: true });
  }
}

async function faultsOfFolder(dir: string): Promise<string[]> {
  const plugin = readValidPackage(realPathOf(dir), "config");
  return findPublishingFaults(plugin, await scanPackage(withSetupEntry(plugin)));
}
