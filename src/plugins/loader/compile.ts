import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import type { OxcError } from "oxc-transform";
import { Problem } from "../../core/errors.ts";
import { matchesInCode, replaceInCode } from "./code-matches.ts";

/** `async-module` is an ES module that awaits at its top level, so it cannot be required. */
export type ModuleKind = "commonjs" | "module" | "async-module";

export interface Compiled {
  kind: ModuleKind;
  /** A function body. An ES module's is a generator's, which yields each static import in turn. */
  code: string;
  /** The source map of each step, last step first. */
  mappings: string[];
}

export interface Compilation extends Compiled {
  imports: string[];
  dynamicImports: string[];
}

const STATIC_IMPORT = /^(const __vite_ssr_import_\d+__ = )await(?= __vite_ssr_import__\()/gm;
const DEFAULT_AND_NAMESPACE = /\bimport\s+([\w$]+)\s*,\s*(\*\s*as\s+[\w$]+\s+from\s*("[^"\n]+"|'[^'\n]+'))/g;
/** How plugins hide an `import()` from their own compiler. Node would resolve it, and not find the SDK. */
const HIDDEN_IMPORT = /(?<![\w$.])(?:new\s+)?Function\(\s*(["'])(\w+)\1,\s*(["'`])return import\(\2\);?\3\s*\)/g;
const MODULE_FILE = /\.m[jt]s$/;
const MODULE_SYNTAX = /__vite_ssr_(?:exports|import|import_meta)__/g;

export const isTypeScript = (file: string): boolean => /\.(?:[cm]?ts|[jt]sx)$/.test(file);

/** Plain CommonJS runs as it was written, so it needs neither the compiler nor the cache. */
export function runsAsWritten(file: string, source: string): boolean {
  return file.endsWith(".cjs") && !/\bimport\s*\(/.test(source);
}

/** Turns one source file into a function body. A syntax error is thrown with its file, line and column. */
export function compile(file: string, source: string): Compilation {
  const oxc: typeof import("oxc-transform") = createRequire(import.meta.url)("oxc-transform");
  const mappings: string[] = [];
  const step = <Result extends { map?: { mappings: string }; errors: OxcError[] }>(result: Result): Result => {
    const error = result.errors.find(({ severity }) => String(severity) === "Error");
    if (error) throw syntaxProblem(file, source, error);
    mappings.unshift(result.map?.mappings ?? "");
    return result;
  };

  const options = { sourcemap: true, target: "node20", decorator: { legacy: true } };
  const plain = isTypeScript(file) ? step(oxc.transformSync(file, source, options)).code : source;
  const script = withPlainImports(plain);
  const { code, deps, dynamicDeps } = step(oxc.moduleRunnerTransformSync(scriptName(file, script), script, options));
  const kind = kindOf(file, code);
  return { kind, code: withImportsBy("yield", code), mappings, imports: deps, dynamicImports: dynamicDeps };
}

function withPlainImports(source: string): string {
  // The compiler loses the first name of `import a, * as b`, which bundlers write.
  const split = replaceInCode(
    source,
    DEFAULT_AND_NAMESPACE,
    ([, name, namespace, from]) => `import ${name} from ${from}; import ${namespace}`,
  );
  return replaceInCode(split, HIDDEN_IMPORT, ([, , name]) => `((${name}) => import(${name}))`);
}

/** Puts another keyword in place of the `await` that the compiler writes before each static import. */
function withImportsBy(keyword: string, code: string): string {
  return replaceInCode(code, STATIC_IMPORT, ([, declaration]) => declaration + keyword);
}

/** The compiler picks its grammar by extension. CommonJS is whatever V8 takes as a function body, as in Node. */
function scriptName(file: string, script: string): string {
  return `${file}.${!MODULE_FILE.test(file) && parses(script) ? "cjs" : "mjs"}`;
}

function parses(code: string): boolean {
  try {
    compileFunction(withoutHashbang(code));
    return true;
  } catch {
    return false;
  }
}

function kindOf(file: string, code: string): ModuleKind {
  if (!MODULE_FILE.test(file) && matchesInCode(code, MODULE_SYNTAX).next().done) return "commonjs";
  return awaitsAtTopLevel(withImportsBy("", code)) ? "async-module" : "module";
}

/** A static block takes any strict code except an `await` of its own, so V8's parser can answer this. */
function awaitsAtTopLevel(code: string): boolean {
  return code.includes("await") && !parses(`(class { static {${withoutHashbang(code)}\n} })`);
}

export function withoutHashbang(code: string): string {
  return code.startsWith("#!") ? `//${code.slice(2)}` : code;
}

function syntaxProblem(file: string, source: string, { message, labels, helpMessage }: OxcError): Problem {
  // The compiler counts bytes.
  const lines = Buffer.from(source)
    .subarray(0, labels[0]?.start ?? 0)
    .toString()
    .split("\n");
  const place = `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  return new Problem("PLUGIN_INVALID", `Syntax error at ${place}: ${message}`, { fix: helpMessage ?? undefined });
}
