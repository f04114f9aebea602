import path from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import type { Fields } from "../../core/values.ts";
import type { Runnable } from "./cache.ts";
import { type ModuleKind, withoutHashbang } from "./compile.ts";
import { exportAll } from "./interop.ts";
import { mapStackTraces } from "./stack-traces.ts";

/** A module's way to all that is outside it. */
export interface Linkage {
  globals: Fields;
  require: NodeJS.Require;
  import(specifier: unknown): Promise<Fields>;
  resolve(specifier: string): string;
}

export interface ModuleObject {
  id: string;
  filename: string;
  exports: unknown;
  require: NodeJS.Require;
}

/** Yields the specifier of each static import, and is resumed with that module. */
export type Steps = Generator<string, void, Fields> | AsyncGenerator<string, void, Fields>;

/**
 * ES modules get the CommonJS names too, as they do under OpenClaw, and may declare their own over them.
 * The parenthesis has V8 compile the body at once, where it would otherwise parse it twice.
 */
const OPENINGS: Record<ModuleKind, string> = {
  commonjs: "return (function () {",
  module: 'return (function* () { "use strict";',
  "async-module": 'return (async function* () { "use strict";',
};

/** Binds compiled code to one module's surroundings. The result runs CommonJS, or gives an ES module's steps. */
export function instantiate(
  { kind, code, readMappings }: Runnable,
  module: ModuleObject,
  namespace: Fields,
  linkage: Linkage,
): () => unknown {
  const { filename } = module;
  const dirname = path.dirname(filename);
  const names = {
    ...linkage.globals,
    module,
    exports: module.exports,
    require: linkage.require,
    __filename: filename,
    __dirname: dirname,
    __vite_ssr_exports__: namespace,
    __vite_ssr_exportAll__: (from: Fields) => exportAll(namespace, from),
    __vite_ssr_import__: (specifier: string) => specifier,
    __vite_ssr_dynamic_import__: linkage.import,
    __vite_ssr_import_meta__: {
      get url(): string {
        return pathToFileURL(filename).href;
      },
      filename,
      dirname,
      resolve: linkage.resolve,
    },
  };
  if (readMappings) mapStackTraces(filename, readMappings);
  const body = `${OPENINGS[kind]}\n${withoutHashbang(code)}\n})`;
  const bind = compileFunction(body, Object.keys(names), { filename, lineOffset: -1 });
  return bind(...Object.values(names)).bind(kind === "commonjs" ? module.exports : undefined);
}
