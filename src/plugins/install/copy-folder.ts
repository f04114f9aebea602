import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { constants, copyFile, mkdir, symlink } from "node:fs/promises";
import path from "node:path";
import { HOST_PACKAGES } from "../loader/host-modules.ts";
import { Contents } from "./contents.ts";
import { readPackageJson } from "./package-json.ts";

/** Copies a plugin's folder under `parent`, under the same limits as an archive, and returns the copy. */
export async function copyFolder(from: string, parent: string): Promise<string> {
  // With no development tools in it, node_modules is what the plugin runs on. Otherwise it is installed afresh.
  const hasTools = Object.keys(readPackageJson(from).devDependencies).some((name) => !HOST_PACKAGES.includes(name));
  const skipped = new Set(hasTools ? ["node_modules"] : HOST_PACKAGES.map((name) => `node_modules/${name}`));
  const contents = new Contents(from);

  function list(folder: string): void {
    for (const child of readdirSync(path.join(from, folder))) {
      const name = path.posix.join(folder, child);
      const file = path.join(from, name);
      if (child === ".git" || skipped.has(name) || parent.startsWith(file + path.sep)) continue;
      const stats = lstatSync(file);
      if (stats.isDirectory()) list(name);
      else if (stats.isFile()) contents.add({ name, size: stats.size });
      else if (stats.isSymbolicLink()) {
        const target = path.relative(path.dirname(file), path.resolve(path.dirname(file), readlinkSync(file)));
        const isLinkedDependency = name.startsWith("node_modules") && path.join(folder, target).startsWith("..");
        if (!isLinkedDependency) contents.add({ name, size: 0, target });
      }
    }
  }
  list("");
  contents.checkLinks(0, "Replace the link with a copy, or use `pulseclaw plugins link`.");

  const to = path.join(parent, "copied", path.basename(from));
  const folders = new Set([".", ...contents.entries.map(({ name }) => path.dirname(name))]);
  for (const folder of folders) await mkdir(path.join(to, folder), { recursive: true });
  for (const { name, target } of contents.entries) {
    if (target === undefined) await copyFile(path.join(from, name), path.join(to, name), constants.COPYFILE_FICLONE);
    else await symlink(target || ".", path.join(to, name));
  }
  return to;
}
