// Writes the SDK's type declarations beside its built code, and makes that folder a package that plugins can link to.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import packageJson from "../package.json" with { type: "json" };

const SDK_DIR = "dist/sdk";
const OBJECT_SDK_DIR = "dist/object-sdk";
const TYPES_DIR = path.resolve(SDK_DIR, "types");
const SPECIFIER = /(?<=^(?!\s*(?:\/?\*|\/\/)).*(?:\bfrom |\bimport\(|^import |^declare module ))(["'])([^"'\n]+)\1/gm;

/** Libraries are bundled and not installed, so the declarations of those that the SDK's types mention are copied. */
const LIBRARIES: Record<string, string> = {
  "@humanwhocodes/momoa": "dist/momoa.d.cts",
  "@sinclair/typebox": "build/cjs/index.d.ts",
  commander: "typings/index.d.ts",
  valibot: "dist/index.d.cts",
  ws: "../@types/ws/index.d.mts",
  zod: "index.d.cts",
};

const emitted = mkdtempSync(path.join(tmpdir(), "pulseclaw-types-"));
const modules = path.resolve("node_modules");

function placeOf(file: string): string {
  return file.startsWith(emitted)
    ? path.join(TYPES_DIR, path.relative(path.join(emitted, "src"), file))
    : path.join(TYPES_DIR, "libraries", path.relative(modules, file));
}

function declarationOf(specifier: string, importer: string): string {
  const base = path.resolve(path.dirname(importer), specifier);
  const candidates = specifier.startsWith(".")
    ? [base.replace(/\.([cm]?)[jt]s$/, ".d.$1ts"), `${base}.d.ts`]
    : [path.join(modules, specifier, LIBRARIES[specifier] ?? "unlisted")];
  const file = candidates.find((each) => /\.d\.[cm]?ts$/.test(each) && existsSync(each));
  if (!file) throw new Error(`The SDK's types reach "${specifier}" in ${importer}. Add it to LIBRARIES, or hide it.`);
  return file;
}

/** Copies these declarations and all that they import, with every import made relative. */
function copyReachable(roots: string[]): void {
  const files = new Set(roots);
  for (const file of files) {
    const place = placeOf(file);
    const text = readFileSync(file, "utf8").replace(SPECIFIER, (quoted, _quote, specifier: string) => {
      if (isBuiltin(specifier)) return quoted;
      const target = declarationOf(specifier, file);
      files.add(target);
      const relative = path.relative(path.dirname(place), placeOf(target)).replaceAll(path.sep, "/");
      return JSON.stringify(`${relative.startsWith(".") ? "" : "./"}${relative.replace(/\.d\.([cm]?)ts$/, ".$1js")}`);
    });
    mkdirSync(path.dirname(place), { recursive: true });
    writeFileSync(place, text);
  }
}

/** Unlike Pulseclaw's own package these have no scripts, which npm would run in a folder that it links to. */
function writePackage(dir: string, fields: object): void {
  const { version, license } = packageJson;
  const whole = { name: `pulseclaw-${path.basename(dir)}`, version, license, private: true, ...fields };
  mkdirSync(dir, { recursive: true });
  writeFileSync(path.join(dir, "package.json"), `${JSON.stringify(whole, null, 2)}\n`);
}

/** One folder for each name, because npm cannot change one of two links to the same folder. */
function writePackages(): void {
  writePackage(OBJECT_SDK_DIR, { main: "index.cjs", types: "index.d.ts" });
  writeFileSync(`${OBJECT_SDK_DIR}/index.cjs`, 'module.exports = require("../sdk/object-sdk.cjs");\n');
  writeFileSync(`${OBJECT_SDK_DIR}/index.d.ts`, 'export * from "../sdk/types/sdk/subpaths/object-sdk.js";\n');
  writePackage(SDK_DIR, { exports: JSON.parse(JSON.stringify(packageJson.exports).replaceAll(`./${SDK_DIR}/`, "./")) });
}

try {
  const flags = ["--noEmit", "false", "--emitDeclarationOnly", "--rootDir", ".", "--outDir", emitted];
  execFileSync(process.execPath, [path.join(modules, "typescript/bin/tsc"), ...flags], { stdio: "inherit" });
  rmSync(TYPES_DIR, { recursive: true, force: true });
  const subpaths = path.join(emitted, "src/sdk/subpaths");
  copyReachable(readdirSync(subpaths).map((name) => path.join(subpaths, name)));
  writePackages();
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
