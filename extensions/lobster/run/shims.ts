import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stateDir } from "openclaw/plugin-sdk/host-calls";
import { lazy } from "openclaw/plugin-sdk/plugin-kit";

/** Hands its words to the run's bridge, which reads them exactly as it reads the stage of the same name. */
const SHIM = `#!/bin/sh
exec "$LOBSTER_NODE" --input-type=commonjs -e '
const words = process.argv.slice(1);
const input = words.includes("--each") ? require("node:fs").readFileSync(0, "utf8") : "";
const headers = { authorization: "Bearer " + process.env.OPENCLAW_TOKEN };
require("node:http")
  .request(process.env.OPENCLAW_URL + "/shim", { method: "POST", headers, agent: false }, async (response) => {
    const { ok, result, error } = await require("node:stream/consumers").json(response);
    if (ok) return console.log(JSON.stringify(result, null, 2));
    console.error(error.message);
    process.exitCode = 1;
  })
  .end(JSON.stringify({ words, input }));
' -- "$@"
`;

/** The folder that puts `openclaw.invoke` on a step's `PATH`. */
export const shimFolder = lazy((): string => {
  const folder = path.join(stateDir(), "cache", "workflow-bin");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of ["openclaw.invoke", "clawd.invoke"]) {
    // Another process's step may be running the old file at this moment.
    const draft = path.join(folder, `.${name}.${process.pid}`);
    writeFileSync(draft, SHIM, { mode: 0o700 });
    renameSync(draft, path.join(folder, name));
  }
  return folder;
});
