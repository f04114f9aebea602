import { readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Problem } from "../../core/errors.ts";
import { isInside, statOf } from "../../core/files.ts";
import { type Awaitable, attempt } from "../../core/values.ts";
import { isTypeScript } from "./compile.ts";
import { HOST_PACKAGES, sdkFile, sdkPartOf, suppliedFile } from "./host-modules.ts";

/** `source` is run by the loader, afresh for each load. Node loads the rest, once for the process. */
export type Target =
  | { type: "builtin"; id: string }
  | { type: "sdk"; file: string; part: string }
  | { type: "source" | "dependency" | "supplied"; file: string };

export interface Importer {
  pluginId: string;
  rootDir: string;
  file: string;
}

const EXTENSIONS = [".ts", ".js", ".mjs", ".mts", ".cjs", ".cts", ".tsx", ".jsx", ".json", ".node"];
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

const isPath = (specifier: string): boolean =>
  /^(?:\.\.?(?:[\\/]|$)|file:)/.test(specifier) || path.isAbsolute(specifier);

/** Resolves as `require` does, and also finds TypeScript behind a `.js` name. */
export function resolveRequire(specifier: string, importer: Importer): Target {
  if (isBuiltin(specifier)) return { type: "builtin", id: specifier };
  // Node 20 has no SQLite of its own, and the store's library has the same interface.
  if (specifier === "node:sqlite") return { type: "supplied", file: suppliedFile("@photostructure/sqlite") as string };
  const part = sdkPartOf(specifier);
  if (part) return sdkTarget(part, specifier, importer);
  if (isPath(specifier)) return pathTarget(specifier, importer);
  const file = attempt(() => createRequire(importer.file).resolve(specifier));
  if (file) return packageTarget(file, importer);
  const supplied = suppliedFile(specifier);
  if (supplied) return { type: "supplied", file: supplied };
  throw missing(
    specifier,
    importer,
    "is not installed",
    `Add it to "dependencies" and run npm install in ${importer.rootDir}.`,
  );
}

/** The same, but a package's `import` entry comes first. */
export function resolveImport(specifier: string, importer: Importer): Awaitable<Target> {
  const isPackage =
    !isPath(specifier) && !sdkPartOf(specifier) && !specifier.startsWith("node:") && !isBuiltin(specifier);
  // Most plugins that use a supplied library have no copy, and need not pay for the full resolver to learn so.
  const needsResolver = isPackage && (!suppliedFile(specifier) || isInstalled(specifier, importer));
  return (needsResolver ? resolvePackage : resolveRequire)(specifier, importer);
}

async function resolvePackage(specifier: string, importer: Importer): Promise<Target> {
  const { moduleResolve } = await import("import-meta-resolve");
  const url = attempt(() => moduleResolve(specifier, pathToFileURL(importer.file), new Set(["node", "import"])));
  if (url?.protocol === "node:") return { type: "builtin", id: url.href };
  const file = url?.protocol === "file:" ? fileURLToPath(url) : undefined;
  // This resolver also looks in folders that `require` is kept from.
  const isSound =
    file && (isInside(importer.rootDir, file) || specifier.startsWith("#") || isInstalled(specifier, importer));
  return isSound ? packageTarget(file, importer) : resolveRequire(specifier, importer);
}

function isInstalled(specifier: string, { file }: Importer): boolean {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  return (createRequire(file).resolve.paths(name) ?? []).some((dir) => isFile(path.join(dir, name, "package.json")));
}

function sdkTarget(part: string, specifier: string, importer: Importer): Target {
  const file = sdkFile(part);
  if (file) return { type: "sdk", file, part };
  throw missing(
    specifier,
    importer,
    "is not a part of the SDK that Pulseclaw has",
    "Check its spelling, or update Pulseclaw.",
  );
}

function pathTarget(specifier: string, importer: Importer): Target {
  const base = specifier.startsWith("file:")
    ? fileURLToPath(specifier)
    : path.resolve(path.dirname(importer.file), specifier.replace(/\?.*/s, ""));
  const file =
    [base, base.replace(/\.([cm]?)js$/, ".$1ts"), base.replace(/\.jsx?$/, ".tsx")].find(isFile) ??
    EXTENSIONS.map((extension) => base + extension).find(isFile) ??
    attempt(() => createRequire(importer.file).resolve(base)) ??
    EXTENSIONS.map((extension) => path.join(base, `index${extension}`)).find(isFile);
  if (!file) throw missing(specifier, importer, "does not exist", "Check the path, or build the plugin first.");
  return { type: file.endsWith(".node") ? "dependency" : "source", file: realpathSync.native(file) };
}

function packageTarget(file: string, { rootDir }: Importer): Target {
  const isOwn = !/^\.\.|node_modules/.test(path.relative(rootDir, file));
  const needsLoader = isOwn || isTypeScript(file) || file.endsWith(".json") || isWrittenForHost(file);
  return { type: needsLoader && !file.endsWith(".node") ? "source" : "dependency", file };
}

/** Node would hand such a package the real OpenClaw, if npm installed it as a peer, or nothing at all. */
function isWrittenForHost(file: string): boolean {
  const folder = PACKAGE_FOLDER.exec(file)?.[0];
  const fields = folder && attempt(() => JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")));
  if (!fields) return false;
  const names = { ...fields, ...fields.dependencies, ...fields.peerDependencies, ...fields.devDependencies };
  return HOST_PACKAGES.some((name) => name in names);
}

const isFile = (file: string): boolean => statOf(file)?.isFile() === true;

function missing(specifier: string, { pluginId, rootDir, file }: Importer, why: string, fix: string): Problem {
  const what = `Plugin "${pluginId}" imports "${specifier}" in ${path.relative(rootDir, file)}, which ${why}`;
  return new Problem("IMPORT_MISSING", what, { fix });
}
