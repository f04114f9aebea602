import { realpathSync } from "node:fs";
import { requireEntry } from "../host/dist.ts";
import { readSource } from "./loader/cache.ts";
import { compile } from "./loader/compile.ts";
import { type ScannedImport, scanPackage } from "./loader/scan.ts";
import type { PluginPackage } from "./package.ts";

export interface CodeFaults {
  /** Each is sure to stop the plugin from loading. */
  errors: string[];
  /** Imports that are missing, but that the plugin may never reach, or may do without. */
  doubts: string[];
  /** The plugin's modules that were read. */
  files: string[];
  /** Those of them that run when it loads. */
  loadedAtOnce: string[];
}

/** Finds syntax errors and missing imports without running the plugin. */
export async function findCodeFaults(plugin: PluginPackage): Promise<CodeFaults> {
  const { files, imports, syntaxErrors } = await scanPackage(plugin);
  const loadedAtOnce = new Set(plugin.entryFiles.map((file) => realpathSync.native(file)));
  const importsByFile = new Map(files.map((file) => [file, [] as ScannedImport[]]));
  for (const each of imports) importsByFile.get(each.file)?.push(each);

  const errors = new Set(syntaxErrors);
  for (const file of errors.size === 0 ? loadedAtOnce : []) {
    if (hasOnlyNamedExports(file))
      errors.add(`${file} has only named exports. End it with \`export default\` and the plugin.`);
  }
  for (const file of loadedAtOnce) {
    for (const { target, problem } of importsByFile.get(file)?.filter(runsAtOnce) ?? []) {
      if (problem) errors.add(problem);
      else if (target?.type === "source") loadedAtOnce.add(target.file);
    }
  }
  const doubts = imports.flatMap(({ problem }) => (problem && !errors.has(problem) ? [problem] : []));
  return {
    errors: [...errors],
    doubts: [...new Set([...doubts, ...lackingExports(imports)])],
    files,
    loadedAtOnce: [...loadedAtOnce],
  };
}

const TOP_LEVEL_REQUIRE = /^(?:(?:const|let|var) [^=\n]+= *)?require\(["']([^"'\n]+)["']\)/gm;

function runsAtOnce({ how, file, specifier }: ScannedImport): boolean {
  if (how !== "require") return how === "static";
  return [...readSource(file).matchAll(TOP_LEVEL_REQUIRE)].some(([, required]) => required === specifier);
}

function hasOnlyNamedExports(file: string): boolean {
  const exported = [
    ...compile(file, readSource(file)).code.matchAll(/^Object\.defineProperty\(__vite_ssr_exports__, "([^"]+)"/gm),
  ];
  return exported.length > 0 && exported.every(([, name]) => name !== "default");
}

/** Never an error, since a plugin may test for an export and do without it. */
function lackingExports(imports: ScannedImport[]): string[] {
  const lacking = new Map<string, Set<string>>();
  for (const { target, specifier, names } of imports) {
    if (target?.type !== "sdk") continue;
    for (const name of names) {
      if (name === "default" || name in requireEntry<object>(`sdk/${target.part}`)) continue;
      lacking.set(specifier, (lacking.get(specifier) ?? new Set<string>()).add(name));
    }
  }
  return [...lacking].map(
    ([specifier, names]) => `It imports ${[...names].join(", ")} from "${specifier}", which Pulseclaw does not have.`,
  );
}
