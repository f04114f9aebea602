import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin, RolldownOptions } from "rolldown";
import { licenceNotices } from "./licence-notices.ts";

const read = (file: string): string => readFileSync(path.join("dashboard", file), "utf8");

const pageFiles: Plugin = {
  name: "page-files",
  generateBundle() {
    const sheets = readdirSync("dashboard/styles").map((name) => read(`styles/${name}`));
    const files = { "index.html": read("index.html"), "icon.svg": read("icon.svg"), "style.css": sheets.join("\n") };
    for (const [fileName, source] of Object.entries(files)) this.emitFile({ type: "asset", fileName, source });
  },
};

/** The web dashboard. Each page is a chunk, fetched when it is first opened. */
export const dashboardBuild: RolldownOptions = {
  input: { main: "dashboard/main.tsx" },
  platform: "browser",
  // The form library names this for its own tests, in code that the bundle leaves out.
  external: ["@rjsf/validator-ajv8"],
  treeshake: { moduleSideEffects: [{ test: /@rjsf/, sideEffects: false }] },
  transform: { define: { "process.env.NODE_ENV": '"production"' } },
  output: { dir: "dist/dashboard", minify: true, chunkFileNames: "chunks/[name]-[hash].js", comments: false },
  plugins: [pageFiles, licenceNotices],
};
