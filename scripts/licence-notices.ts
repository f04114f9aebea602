import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "rolldown";

const packageDirs = new Set<string>();

/** Libraries are bundled into the product, so their licences are gathered and shipped with it. */
export const licenceNotices: Plugin = {
  name: "licence-notices",
  writeBundle(_options, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
    for (const id of modules) {
      const [dir] = /^[^\0].*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? [];
      if (dir) packageDirs.add(dir);
    }
    writeFileSync("dist/THIRD-PARTY-NOTICES.txt", [...packageDirs].sort().map(noticeOf).join("\n\n\n"));
  },
};

function noticeOf(dir: string): string {
  const read = (file: string): string => readFileSync(path.join(dir, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(dir).filter((file) => /^(licen[cs]e|notice|copying)(\W|$)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}
