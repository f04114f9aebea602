import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import path from "node:path";
import { Script } from "node:vm";
import { DIST_DIR } from "../host/dist.ts";

// Compiling the bundle is a third of a command's time, and Node 20 cannot keep the result between runs by itself.
// Chunks are named by their content, and V8 refuses what another version compiled, so nothing stale can run.

const CHUNKS_DIR = path.join(DIST_DIR, "chunks");
const nativeRequire = createRequire(`${CHUNKS_DIR}${path.sep}`);
const unsaved = new Map<string, Script>();
let cacheDir: string | undefined;

/** Loads chunks from what an earlier run of the same command compiled. */
export function openCodeCache(argv: string[]): void {
  const command = argv.slice(0, 2).filter((word) => /^[a-z]{1,12}$/.test(word));
  cacheDir = path.join(DIST_DIR, ".code-cache", [process.version, ...command].join("-"));
  nativeRequire.extensions[".cjs"] = evaluate;
}

function evaluate(module: NodeJS.Module, filename: string): void {
  const source = cacheDir && path.dirname(filename) === CHUNKS_DIR ? readFileSync(filename, "utf8") : undefined;
  // Cached code loses its way to Node's `import()`.
  if (!source || /[^\w"'`(]import\(/.test(source)) return void nativeRequire.extensions[".js"](module, filename);
  const cacheFile = `${cacheDir}${filename.slice(CHUNKS_DIR.length)}.bin`;
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const script = new Script(wrapped, { filename, cachedData: attempt(() => readFileSync(cacheFile)) });
  if (script.cachedDataRejected !== false) unsaved.set(cacheFile, script);
  script.runInThisContext()(module.exports, requireFromChunk, module, filename, CHUNKS_DIR);
}

/** A chunk names its neighbours exactly, which spares the search that Node makes for each. */
function requireFromChunk(id: string): unknown {
  if (!id.startsWith("./")) return nativeRequire(id);
  const filename = `${CHUNKS_DIR}${path.sep}${id.slice(2)}`;
  const loaded = nativeRequire.cache[filename];
  if (loaded) return loaded.exports;
  const module = Object.assign(new Module(filename), {
    filename,
    paths: nativeRequire.resolve.paths("pulseclaw") ?? [],
  });
  nativeRequire.cache[filename] = module;
  try {
    evaluate(module, filename);
  } catch (error) {
    delete nativeRequire.cache[filename];
    throw error;
  }
  module.loaded = true;
  return module.exports;
}

/** Keeps what has been compiled so far, and ends the use of the cache. */
export function saveCodeCache(): void {
  cacheDir = undefined;
  for (const [file, script] of unsaved) {
    attempt(() => {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { flush: true });
      renameSync(`${file}.${process.pid}`, file);
    });
  }
  unsaved.clear();
}

/** An install that is read-only has no cache, and is merely slower. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
