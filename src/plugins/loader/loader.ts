import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { isModuleNamespaceObject } from "node:util/types";
import { messageOf, Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { CompileCache, readSource } from "./cache.ts";
import { isTypeScript, type ModuleKind } from "./compile.ts";
import { sdkPartOf, supplySdkToRequire } from "./host-modules.ts";
import { instantiate, type Linkage, type ModuleObject, type Steps } from "./instantiate.ts";
import { importNatively, lacksHostPackage, namespaceOf } from "./interop.ts";
import { NO_SUCH_SUBPATH, withNodeCode, withoutNodeCode } from "./node-codes.ts";
import { type Importer, resolveImport, resolveRequire, type Target } from "./resolve.ts";
import { SdkView } from "./sdk-view.ts";

export interface LoaderOptions {
  pluginId: string;
  /** With its links followed. */
  rootDir: string;
  cacheDir: string;
  warn(text: string): void;
  /** What the plugin's own files see in place of the globals of these names. */
  globals?: Fields;
}

export interface Loader {
  readonly sdk: SdkView;
  /** Runs a file of the plugin, once, and gives its exports. CommonJS exports appear as `default`. */
  import(file: string): Promise<Fields>;
  /** Loads a module at once, as `require` in the file `from` would. */
  require(specifier: string, from: string): unknown;
  /** Improves an error of this plugin's that comes of an export or member that we lack. `import` has done so already. */
  explain(error: unknown): unknown;
}

interface LoadedModule extends Importer {
  kind: ModuleKind;
  object: ModuleObject;
  namespace: Fields;
  /** Present until the module starts to run. */
  start?: () => unknown;
  finished?: Promise<void>;
  /** The static import that it is waiting for. */
  awaits?: LoadedModule;
}

const nativeRequire = createRequire(import.meta.url);

/** Each loader has modules of its own, so a new one runs the plugin afresh and an old one can be collected. */
export function createLoader(options: LoaderOptions): Loader {
  supplySdkToRequire();
  return new ModuleGraph(options);
}

class ModuleGraph implements Loader {
  readonly #pluginId: string;
  readonly #rootDir: string;
  readonly #cache: CompileCache;
  readonly sdk: SdkView;
  readonly #globals: Fields;
  readonly #modules = new Map<string, LoadedModule>();

  constructor({ pluginId, rootDir, cacheDir, warn, globals = {} }: LoaderOptions) {
    this.#globals = globals;
    this.#pluginId = pluginId;
    this.#rootDir = rootDir;
    this.#cache = new CompileCache(cacheDir, warn);
    this.sdk = new SdkView(pluginId, warn);
  }

  async import(file: string): Promise<Fields> {
    try {
      const module = this.#moduleAt(realpathSync.native(file));
      await this.#evaluate(module);
      return importedView(module, true);
    } catch (error) {
      throw this.explain(error);
    }
  }

  require(specifier: string, from: string): unknown {
    return this.#require(specifier, resolveRequire(specifier, this.#moduleAt(from)));
  }

  explain(error: unknown): unknown {
    return this.sdk.explain(withoutNodeCode(error));
  }

  async #import(specifier: string, importer: LoadedModule, isStatic: boolean): Promise<Fields> {
    if (specifier.startsWith("data:")) return importNatively(specifier);
    let target: Target;
    try {
      const found = resolveImport(specifier, importer);
      target = found instanceof Promise ? await found : found;
    } catch (error) {
      throw withNodeCode(error, sdkPartOf(specifier) ? NO_SUCH_SUBPATH : "ERR_MODULE_NOT_FOUND");
    }
    if (target.type === "dependency") {
      try {
        return await importDependency(target.file, importer);
      } catch (error) {
        if (!lacksHostPackage(error)) throw error;
      }
    } else if (target.type !== "source") return this.#importNow(specifier, target, importer);

    const module = this.#moduleAt(target.file);
    if (!isStatic) await this.#evaluate(module);
    else if (!isWaitingFor(module, importer)) {
      importer.awaits = module;
      await this.#evaluate(module);
      importer.awaits = undefined;
    }
    return importedView(module, isTypeScript(importer.file));
  }

  #importNow(specifier: string, target: Target, importer: LoadedModule): Fields {
    const exports = this.#require(specifier, target);
    const isNamespace = target.type === "sdk" || isModuleNamespaceObject(exports);
    return isNamespace
      ? (exports as Fields)
      : namespaceOf(
          exports,
          target.type !== "builtin" && (target.type !== "dependency" || isTypeScript(importer.file)),
        );
  }

  #require(specifier: string, target: Target): unknown {
    if (target.type === "sdk") return this.sdk.get(specifier, target.part);
    if (target.type !== "source") return nativeRequire(target.type === "builtin" ? target.id : target.file);
    const module = this.#moduleAt(target.file);
    this.#evaluateNow(module);
    return usesCommonJs(module) ? module.object.exports : module.namespace;
  }

  #evaluate(module: LoadedModule): Promise<void> {
    module.finished ??= (async () => {
      const steps = begin(module);
      // Each `await` has its cost, and most modules have nothing to wait for.
      for (let imported: Fields | undefined; steps; ) {
        const next = steps.next(imported as Fields);
        const step = next instanceof Promise ? await next : next;
        if (step.done) return;
        imported = await this.#import(step.value, module, true);
      }
    })();
    return module.finished;
  }

  #evaluateNow(module: LoadedModule): void {
    if (module.start && module.kind === "async-module") {
      const what = `Plugin "${this.#pluginId}" requires ${module.file}, which awaits at its top level`;
      throw new Problem("PLUGIN_INVALID", what, { fix: "Load it with import." });
    }
    try {
      const steps = begin(module) as Generator<string, void, Fields> | undefined;
      for (let step = steps?.next(); step && !step.done; ) {
        step = steps?.next(this.#importNow(step.value, resolveRequire(step.value, module), module));
      }
    } catch (error) {
      this.#modules.delete(module.file);
      throw error;
    }
  }

  #moduleAt(file: string): LoadedModule {
    const known = this.#modules.get(file);
    if (known) return known;
    const linkage = this.#linkage(() => module);
    const object = { id: file, filename: file, exports: {} as unknown, require: linkage.require };
    const namespace = Object.defineProperty(Object.create(null), "__esModule", { value: true, configurable: true });
    const isJson = file.endsWith(".json");
    if (isJson) object.exports = readJson(file);
    const { kind = "commonjs", start } = isJson ? {} : instantiate(this.#cache, object, namespace, linkage);
    const module: LoadedModule = {
      pluginId: this.#pluginId,
      rootDir: this.#rootDir,
      file,
      kind,
      object,
      namespace,
      start,
    };
    this.#modules.set(file, module);
    return module;
  }

  #linkage(self: () => LoadedModule): Linkage {
    const locate = (specifier: string): string => {
      const target = resolveRequire(specifier, self());
      return target.type === "builtin" ? target.id : target.file;
    };
    const require = (specifier: string): unknown => {
      try {
        return this.#require(specifier, resolveRequire(specifier, self()));
      } catch (error) {
        throw withNodeCode(error, sdkPartOf(specifier) ? NO_SUCH_SUBPATH : "MODULE_NOT_FOUND");
      }
    };
    const resolve = (specifier: string, options?: { paths?: string[] }): string =>
      options ? createRequire(self().file).resolve(specifier, options) : locate(specifier);
    return {
      globals: this.#globals,
      require: Object.assign(require, nativeRequire, { resolve }),
      import: (specifier) => this.#import(String(specifier), self(), false),
      resolve: (specifier) =>
        specifier.startsWith(".")
          ? new URL(specifier, pathToFileURL(self().file)).href
          : pathToFileURL(locate(specifier)).href,
    };
  }
}

/** Starts a module that has not started. CommonJS runs to its end here, and an ES module gives its steps. */
function begin(module: LoadedModule): Steps | undefined {
  const { start } = module;
  module.start = undefined;
  const result = start?.();
  return module.kind === "commonjs" ? undefined : (result as Steps | undefined);
}

/** Waiting for a module that is waiting for its importer would never end: that is a cycle, and it goes on at once. */
function isWaitingFor(module: LoadedModule | undefined, importer: LoadedModule): boolean {
  return module !== undefined && (module === importer || isWaitingFor(module.awaits, importer));
}

/** TypeScript may mix `import` with `module.exports` or `export =`. */
function usesCommonJs({ kind, namespace, object }: LoadedModule): boolean {
  if (kind === "commonjs") return true;
  const isAssigned = typeof object.exports !== "object" || Object.keys(object.exports ?? {}).length > 0;
  return isAssigned && Object.keys(namespace).length === 0;
}

function importedView(module: LoadedModule, unwrapsDefault: boolean): Fields {
  return usesCommonJs(module) ? namespaceOf(module.object.exports, unwrapsDefault) : module.namespace;
}

/** Node guesses at the names that CommonJS exports and misses some, so those come from the exports themselves. */
async function importDependency(file: string, importer: Importer): Promise<Fields> {
  const namespace = file.endsWith(".node")
    ? { default: nativeRequire(file) }
    : await importNatively(pathToFileURL(file).href);
  const isCommonJs = "default" in namespace && nativeRequire.cache[file]?.exports === namespace.default;
  return isCommonJs ? namespaceOf(namespace.default, isTypeScript(importer.file)) : namespace;
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(readSource(file));
  } catch (error) {
    throw new Problem("PLUGIN_INVALID", `${file} is not valid JSON: ${messageOf(error)}`);
  }
}
