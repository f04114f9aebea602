import { readFileSync } from "node:fs";
import path from "node:path";
import { compileScript } from "../core/bytecode.ts";
import { replaceFile } from "../core/files.ts";
import { attempt } from "../core/values.ts";

// Compiling the bundle is a third of a command's time, and Node 20 cannot keep the result between runs by itself.
// Chunks are named by their content, so nothing stale can run. An install that is read-only is merely slower.

const CHUNKS_DIR = path.join(import.meta.dirname, "chunks");
let cacheDir = "";

/** Loads chunks from what an earlier run of the same command compiled. */
export function openCodeCache(argv: string[]): void {
  const command = argv.slice(0, 2).filter((word) => /^[a-z]{1,12}$/.test(word));
  cacheDir = path.join(import.meta.dirname, ".code-cache", [process.version, ...command].join("-"));
  require.extensions[".cjs"] = evaluate;
}

function evaluate(module: NodeJS.Module, filename: string): void {
  if (path.dirname(filename) !== CHUNKS_DIR) return void require.extensions[".js"](module, filename);
  const cacheFile = `${cacheDir}${filename.slice(CHUNKS_DIR.length)}.bin`;
  const script = compileScript(
    `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`,
    { filename, cachedData: attempt(() => readFileSync(cacheFile)) },
    (bytecode) => attempt(() => replaceFile(cacheFile, bytecode, { flush: true, folderMode: 0o755 })),
  );
  script.runInThisContext()(module.exports, requireFromChunk, module, filename, CHUNKS_DIR);
}

/** A chunk names its neighbours exactly, which spares the search that Node makes for each. */
function requireFromChunk(id: string): unknown {
  if (id.startsWith("../")) return require(path.join(CHUNKS_DIR, id));
  if (!id.startsWith("./")) return process.getBuiltinModule(id) ?? require(id);
  const filename = `${CHUNKS_DIR}${path.sep}${id.slice(2)}`;
  const loaded = require.cache[filename];
  if (loaded) return loaded.exports;
  const { Module } = process.getBuiltinModule("node:module");
  const module = Object.assign(new Module(filename), {
    filename,
    paths: require.resolve.paths("pulseclaw") ?? [],
  });
  require.cache[filename] = module;
  try {
    evaluate(module, filename);
  } catch (error) {
    delete require.cache[filename];
    throw error;
  }
  module.loaded = true;
  return module.exports;
}
