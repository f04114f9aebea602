import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Fields } from "../../core/values.ts";
import type { CompileCache } from "./cache.ts";
import type { ModuleKind } from "./compile.ts";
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

class ImportMeta {
  readonly filename: string;
  readonly dirname: string;
  readonly resolve: Linkage["resolve"];

  constructor(filename: string, resolve: Linkage["resolve"]) {
    this.filename = filename;
    this.dirname = path.dirname(filename);
    this.resolve = resolve;
  }

  get url(): string {
    return pathToFileURL(this.filename).href;
  }
}

/** Binds a file's code to one module's surroundings. `start` runs CommonJS, or gives an ES module's steps. */
export function instantiate(
  cache: CompileCache,
  module: ModuleObject,
  namespace: Fields,
  linkage: Linkage,
): { kind: ModuleKind; start(): unknown } {
  const { filename } = module;
  const meta = new ImportMeta(filename, linkage.resolve);
  // ES modules get the CommonJS names too, as they do under OpenClaw, and may declare their own over them.
  const names = {
    module,
    exports: module.exports,
    require: linkage.require,
    __filename: filename,
    __dirname: meta.dirname,
    __vite_ssr_exports__: namespace,
    __vite_ssr_exportAll__: (from: Fields) => exportAll(namespace, from),
    __vite_ssr_import__: String,
    __vite_ssr_dynamic_import__: linkage.import,
    __vite_ssr_import_meta__: meta,
  };
  const { kind, script, readMappings } = cache.get(filename, [names, linkage.globals].flatMap(Object.keys).join());
  mapStackTraces(filename, readMappings);
  const body = script.runInThisContext()(...Object.values(names), ...Object.values(linkage.globals));
  return { kind, start: body.bind(kind === "commonjs" ? module.exports : undefined) };
}
