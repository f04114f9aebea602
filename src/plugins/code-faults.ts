import { realpathSync } from "node:fs";
import { readSource } from "./loader/cache.ts";
import { type ScannedImport, scanPackage } from "./loader/scan.ts";
import type { PluginPackage } from "./package.ts";

export interface CodeFaults {
  /** Each is sure to stop the plugin from loading. */
  errors: string[];
  /** Imports that are missing, but that the plugin may never reach, or may do without. */
  doubts: string[];
}

/** Finds syntax errors and missing imports without running the plugin. */
export async function findCodeFaults(plugin: PluginPackage): Promise<CodeFaults> {
  const { imports, syntaxErrors } = await scanPackage(plugin);
  const loadedAtOnce = new Set(plugin.entryFiles.map((file) => realpathSync.native(file)));
  const importsByFile = new Map<string, ScannedImport[]>();
  for (const each of imports) importsByFile.set(each.file, [...(importsByFile.get(each.file) ?? []), each]);

  const errors = new Set(syntaxErrors);
  for (const file of loadedAtOnce) {
    for (const { target, problem } of importsByFile.get(file)?.filter(runsAtOnce) ?? []) {
      if (problem) errors.add(problem);
      else if (target?.type === "source") loadedAtOnce.add(target.file);
    }
  }
  const doubts = imports.flatMap(({ problem }) => (problem && !errors.has(problem) ? [problem] : []));
  return { errors: [...errors], doubts: [...new Set(doubts)] };
}

const TOP_LEVEL_REQUIRE = /^(?:(?:const|let|var) [^=\n]+= *)?require\(["']([^"'\n]+)["']\)/gm;

function runsAtOnce({ how, file, specifier }: ScannedImport): boolean {
  if (how !== "require") return how === "static";
  return [...readSource(file).matchAll(TOP_LEVEL_REQUIRE)].some(([, required]) => required === specifier);
}
