import { readdirSync } from "node:fs";
import path from "node:path";
import { isInside, statOf } from "../../core/files.ts";
import { listOf } from "../../core/values.ts";
import { readPackageJson } from "../install/package-json.ts";
import { npm } from "../install/programs.ts";
import type { Scan } from "../loader/scan.ts";
import type { PluginPackage } from "../package.ts";

const SECRET_FILE =
  /(?:^|\/)(?:[\w.-]+\.env|\.env(?:\.(?!example$|sample$|template$)[\w.]+)?|id_(?:rsa|ecdsa|ed25519)|openclaw\.json)$/;

export const isOwn = ({ rootDir }: PluginPackage, file: string): boolean =>
  !path.relative(rootDir, file).split(path.sep).includes("node_modules");

/** What `npm publish` would send as things stand, with `/` between the parts of each path. */
async function filesToPublish(dir: string): Promise<string[]> {
  const output = await npm(["pack", "--dry-run", "--json"], dir, "Listing the package's files", {});
  // Some versions of npm run `prepare` whatever they are told, and what it prints comes first.
  const [{ files }]: [{ files: { path: string }[] }] = JSON.parse(output.slice(output.lastIndexOf("[\n  {")));
  return files.map((file) => file.path);
}

function skillFilesOf({ rootDir, manifest }: PluginPackage): string[] {
  return listOf(manifest.skills)
    .map((folder) => path.resolve(rootDir, String(folder)))
    .filter((dir) => isInside(rootDir, dir) && statOf(dir)?.isDirectory())
    .flatMap((dir) => readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => path.join(dir, name)))
    .filter((file) => path.basename(file) === "SKILL.md");
}

/** What the plugin needs and would not be published, and what would be and should not. */
export async function findPublishingFaults(plugin: PluginPackage, scan: Scan): Promise<string[]> {
  const { rootDir } = plugin;
  const published = await filesToPublish(rootDir);
  const needed = [...scan.files, ...skillFilesOf(plugin)]
    .filter((file) => isOwn(plugin, file))
    .map((file) => path.relative(rootDir, file).replaceAll(path.sep, "/"));
  const manifests = readdirSync(rootDir).filter((name) => name.endsWith(".plugin.json"));
  const stem = String(readPackageJson(rootDir).name).replace("@", "").replace("/", "-");
  return [
    ...[...manifests, ...needed]
      .filter((file) => !published.includes(file))
      .map((file) => `${file} would be left out. Add it to "files" in package.json.`),
    ...published
      .filter((file) => SECRET_FILE.test(file))
      .map((file) => `${file} may hold secrets, and would be published. Leave it out of "files" in package.json.`),
    ...published
      .filter((file) => file.startsWith(`${stem}-`) && file.endsWith(".tgz"))
      .map((file) => `${file} is an earlier tarball, and would be published. Delete it, or add *.tgz to .gitignore.`),
  ];
}
