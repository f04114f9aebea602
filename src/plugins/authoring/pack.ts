import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Problem } from "../../core/errors.ts";
import { integrityOf } from "../install/integrity.ts";
import { readPackageJson } from "../install/package-json.ts";
import { npm } from "../install/programs.ts";
import type { InstallHost, InstallOptions } from "../install/request.ts";
import { type Compatibility, checkPackage } from "./compatibility.ts";

const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:\.(?!example$|sample$|template$)[\w.]+)?|id_(?:rsa|ecdsa|ed25519)|openclaw\.json)$/;

export interface Packed extends Compatibility {
  file: string;
  integrity: string;
}

/** What `npm publish` would send as things stand, with `/` between the parts of each path. */
async function filesToPublish(dir: string): Promise<string[]> {
  const output = await npm(["pack", "--dry-run", "--json"], dir, "Listing the package's files", {});
  // Some versions of npm run `prepare` whatever they are told, and what it prints comes first.
  const [{ files }]: [{ files: { path: string }[] }] = JSON.parse(output.slice(output.lastIndexOf("[\n  {")));
  return files.map((file) => file.path);
}

/** The manifest and those of `modules` that would not be published, and the secrets that would. */
export async function findPublishingFaults(dir: string, modules: string[] = []): Promise<string[]> {
  const published = await filesToPublish(dir);
  const manifests = readdirSync(dir).filter((name) => name.endsWith(".plugin.json"));
  const needed = [...manifests, ...modules.map((file) => path.relative(dir, file).replaceAll(path.sep, "/"))];
  const [lost, leaked] = [
    needed.filter((file) => !published.includes(file)),
    published.filter((file) => SECRET_FILE.test(file)),
  ];
  return [
    ...lost.map((file) => `${file} would be left out. Add it to "files" in package.json.`),
    ...leaked.map(
      (file) => `${file} may hold secrets, and would be published. Leave it out of "files" in package.json.`,
    ),
  ];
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
    const errors = [...checked.errors, ...(await findPublishingFaults(dir))];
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
