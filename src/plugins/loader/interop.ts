import Module from "node:module";
import { type Fields, lazy } from "../../core/values.ts";
import { HOST_PACKAGES } from "./host-modules.ts";

const canHaveFields = (value: unknown): value is Fields => Object(value) === value;

/**
 * What `import` sees of CommonJS exports. TypeScript takes `exports.default` for the default of a compiled ES module,
 * and Node takes the whole of `exports`.
 */
export function namespaceOf(exports: unknown, unwrapsDefault: boolean): Fields {
  if (!canHaveFields(exports)) return { default: exports };
  const isWrapped = unwrapsDefault && exports.__esModule === true;
  const namespace: Fields = Object.create(exports);
  for (const name of Object.keys(exports)) {
    Object.defineProperty(namespace, name, { enumerable: true, configurable: true, get: () => exports[name] });
  }
  const value = isWrapped && "default" in exports ? exports.default : exports;
  return Object.defineProperty(namespace, "default", { enumerable: !isWrapped || "default" in exports, value });
}

/** `export * from`: a module's own exports win, and the default is left out. */
export function exportAll(exports: Fields, from: Fields): void {
  for (const name of Object.keys(from)) {
    if (name === "default" || Object.hasOwn(exports, name)) continue;
    Object.defineProperty(exports, name, { enumerable: true, configurable: true, get: () => from[name] });
  }
}

/** The bundler turns every `import()` that it can see into a `require`, which cannot load a module that awaits. */
const nativeImporter = lazy(() => {
  const module = new Module("import") as Module & { _compile(code: string, file: string): void };
  module._compile("module.exports = (url) => import(url);", process.execPath);
  return module.exports as (url: string) => Promise<Fields>;
});

export const importNatively = (url: string): Promise<Fields> => nativeImporter()(url);

/** Whether Node gave up on a dependency, before running any of it, because it imports the SDK. */
export function lacksHostPackage(error: unknown): boolean {
  const message = error instanceof Error ? error.message : "";
  return HOST_PACKAGES.some((name) => message.startsWith(`Cannot find package '${name}'`));
}
