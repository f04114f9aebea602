import { realpathSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { readSource } from "./cache.ts";
import { compile } from "./compile.ts";
import { type Importer, resolveImport, type Target } from "./resolve.ts";

export interface ScannedImport {
  file: string;
  specifier: string;
  /** Only a `static` import that is missing is sure to stop the plugin. The others may be optional or never reached. */
  how: "static" | "dynamic" | "require";
  /** The exports that a static import names. */
  names: string[];
  /** What it resolves to, or else why it does not. */
  target?: Target;
  problem?: string;
}

export interface Scan {
  files: string[];
  imports: ScannedImport[];
  /** Each names its file, line and column. */
  syntaxErrors: string[];
}

const NAMED_IMPORT = /__vite_ssr_import__\(("[^"\n]+"), \{ importedNames: (\[[^\]]*\])/g;
const REQUIRE = /(?<![\w$.])require\(["']([^"'\n]+)["']\)/g;
/** How an entry that is made with `defineBundledChannelEntry` names the modules that the host loads for it. */
const NAMED_MODULE = /\b(?:plugin|runtime):\s*\{\s*specifier:\s*["']([^"'\n]+)["']/g;

/** Follows a plugin's imports from its entry files, without running any of it. */
export async function scanPackage(plugin: { id: string; rootDir: string; entryFiles: string[] }): Promise<Scan> {
  const rootDir = realpathSync.native(plugin.rootDir);
  const files = new Set(plugin.entryFiles.map((file) => realpathSync.native(file)));
  const imports: ScannedImport[] = [];
  const syntaxErrors: string[] = [];
  for (const file of files) {
    try {
      for (const found of importsOf(file)) {
        const resolved = await resolve(found, { pluginId: plugin.id, rootDir, file });
        imports.push(resolved);
        if (resolved.target?.type === "source" && !resolved.target.file.endsWith(".json"))
          files.add(resolved.target.file);
      }
    } catch (error) {
      syntaxErrors.push(messageOf(error));
    }
  }
  return { files: [...files], imports, syntaxErrors };
}

function importsOf(file: string): ScannedImport[] {
  const { code, imports, dynamicImports } = compile(file, readSource(file));
  const names = new Map<string, string[]>();
  for (const [, quoted = "", list = ""] of code.matchAll(NAMED_IMPORT)) {
    const specifier = quoted.slice(1, -1);
    names.set(specifier, [...(names.get(specifier) ?? []), ...JSON.parse(list)]);
  }
  const required = new Set(Array.from(code.matchAll(REQUIRE), ([, specifier = ""]) => specifier));
  const named = code.includes("importMetaUrl") ? Array.from(code.matchAll(NAMED_MODULE), ([, name = ""]) => name) : [];
  const listed = (how: ScannedImport["how"], specifiers: Iterable<string>): ScannedImport[] =>
    [...specifiers].sort().map((specifier) => ({ file, specifier, how, names: names.get(specifier) ?? [] }));
  return [
    ...listed("static", [...imports, ...named]),
    ...listed("dynamic", dynamicImports),
    ...listed("require", required),
  ];
}

async function resolve(found: ScannedImport, importer: Importer): Promise<ScannedImport> {
  try {
    return { ...found, target: await resolveImport(found.specifier, importer) };
  } catch (error) {
    return { ...found, problem: messageOf(error) };
  }
}
