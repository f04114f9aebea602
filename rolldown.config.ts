import { cpSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { defineConfig, type OutputOptions, type Plugin, type RolldownOptions } from "rolldown";
import packageJson from "./package.json" with { type: "json" };
import { cacheableChunks } from "./scripts/cacheable-chunks.ts";
import { dashboardBuild } from "./scripts/dashboard-build.ts";
import { lazyExports } from "./scripts/lazy-exports.ts";
import { licenceNotices } from "./scripts/licence-notices.ts";
import { START_CHUNKS } from "./scripts/start-chunks.ts";

/** CommonJS, because Node starts it sooner than ES modules and a plugin may `require` any part of the SDK. */
const OUTPUT: OutputOptions = {
  format: "cjs",
  exports: "named",
  strict: true,
  dynamicImportInCjs: false,
  entryFileNames: "[name].cjs",
  chunkFileNames: "chunks/[name]-[hash].cjs",
  comments: false,
};

const SQLITE = "@photostructure/sqlite";

/**
 * Installed beside the bundle are the native compiler, and parsers that synchronous code loads only if it needs
 * them. The rest are optional add-ons of `ws` and `pg`.
 */
const EXTERNAL = [...Object.keys(packageJson.dependencies), "bufferutil", "utf-8-validate", "pg-native"];

/** Every source file under `folder`, as an entry of the same name under `prefix`. */
function entriesIn(folder: string, prefix: string): Record<string, string> {
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    /(?<!\.test)\.ts$/.test(file),
  );
  return Object.fromEntries(sources.map((file) => [path.join(prefix, file.slice(0, -3)), path.join(folder, file)]));
}

const failOnMissingImport: RolldownOptions["onLog"] = (_level, log, report) => {
  if (log.code === "UNRESOLVED_IMPORT") report("error", log);
};

/**
 * SQLite's wrapper looks for its native builds in the folder above its own. Installed as a package, it would take
 * longer to find, and bring 11 MB of C sources.
 */
const sqliteBuilds: Plugin = {
  name: "sqlite-builds",
  writeBundle: () => cpSync(`node_modules/${SQLITE}/prebuilds`, "dist/prebuilds", { recursive: true }),
};

const launcher: RolldownOptions = {
  input: { cli: "src/launcher/main.ts" },
  platform: "node",
  onLog: failOnMissingImport,
  output: { ...OUTPUT, dir: "dist", codeSplitting: false },
};

const host: RolldownOptions = {
  input: {
    program: "src/cli/program.ts",
    "plugin-process": "src/plugins/isolation/child/main.ts",
    ...entriesIn("src/dialects/openclaw/parts", "parts"),
    ...entriesIn("src/sdk/subpaths", "sdk"),
    ...entriesIn("src/plugins/loader/supplied", "supplied"),
  },
  platform: "node",
  external: EXTERNAL,
  // `ws` would look for its add-ons in every folder above ours, where a restricted plugin may be able to write.
  transform: { define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" } },
  onLog: failOnMissingImport,
  output: { ...OUTPUT, dir: "dist", codeSplitting: { groups: START_CHUNKS } },
  plugins: [lazyExports, cacheableChunks, sqliteBuilds, licenceNotices],
};

/** A built-in plugin is packaged like any other: its manifest, its own code, and the SDK left for the host to supply. */
function builtIn(name: string): RolldownOptions {
  const [from, to] = [path.join("extensions", name), path.join("dist/extensions", name)];
  const copyManifest = (): void =>
    cpSync(path.join(from, "openclaw.plugin.json"), path.join(to, "openclaw.plugin.json"));
  return {
    input: path.join(from, "index.ts"),
    platform: "node",
    external: [...EXTERNAL, SQLITE, /^openclaw\//],
    onLog: failOnMissingImport,
    output: { ...OUTPUT, dir: to },
    plugins: [{ name: "copy-manifest", writeBundle: copyManifest }, licenceNotices],
  };
}

rmSync("dist", { recursive: true, force: true });

const builtIns = readdirSync("extensions", { withFileTypes: true }).filter((entry) => entry.isDirectory());

export default defineConfig([
  launcher,
  host,
  { ...dashboardBuild, onLog: failOnMissingImport },
  ...builtIns.map(({ name }) => builtIn(name)),
]);
