import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Home, toolSource, writeFiles } from "../support/home.ts";
import { outcomeOf } from "./support.ts";

const GUARD = 'api.on("before_tool_call", () => {}, { matcher: ["guarded"] });';
const configSchema = { type: "object", properties: { level: { type: "number" } } };

async function homeWith(register) {
  const home = await Home.create();
  onTestFinished(() => home.dispose());
  home.plugin("tools", { register: toolSource("guarded", 'return "ran";') + toolSource("other", 'return "ran";') });
  const folder = path.join(home.stateDir, "extensions/folder");
  renameSync(home.plugin("warden", { register, manifest: { configSchema } }), folder);
  return { home: await home.start(), folder };
}

const entry = (warden) => ({ plugins: { entries: { warden } } });

test.for([
  ["a bad edit", (_, folder) => writeFiles(folder, { "index.ts": "const = ;" }), "disable warden"],
  ["a missing package", (_, folder) => writeFiles(folder, { "index.ts": 'import "absent";' }), "disable warden"],
  ["a bad config", (home) => home.configure(entry({ config: { level: "high" } })), "disable warden"],
  ["a broken manifest", (_, folder) => writeFiles(folder, { "openclaw.plugin.json": "{" }), "disable folder"],
  [
    "the loss of its files",
    (home, folder) => {
      home.configure(entry({ enabled: true }));
      rmSync(folder, { recursive: true });
    },
    "uninstall warden",
  ],
])("what a plugin guarded stays shut after %s, until the user gives it up", async ([, spoil, wayOut]) => {
  const { home, folder } = await homeWith(GUARD);
  await home.stop();
  spoil(home, folder);
  await home.start();
  expect(await outcomeOf(home, "guarded")).toMatch(new RegExp(`plugin \\\\"warden\\\\".*pulseclaw plugins ${wayOut}`));
  expect(await outcomeOf(home, "other")).toBe("ran");
  await home.cli(["plugins", ...wayOut.split(" "), ...(wayOut.startsWith("uninstall") ? ["--force"] : [])]);
  await expect.poll(() => outcomeOf(home, "guarded")).toBe("ran");
});

test("a plugin that has never loaded shuts nothing", async () => {
  const { home } = await homeWith(`${GUARD} throw new Error("half done");`);
  expect(await outcomeOf(home, "guarded")).toBe("ran");
});
