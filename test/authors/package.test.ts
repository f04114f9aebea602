// A new user's first minutes, from the tarball alone. It needs the npm registry, or npm's cache.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { CHECKOUT, run } from "./support.ts";

const home = new Home();
afterAll(() => home.dispose());

/** From a copy without `prepare`, which some versions of npm always run, and which would rebuild under other tests. */
async function packCheckout() {
  const copy = path.join(home.root, "copy");
  cpSync(CHECKOUT, copy, {
    recursive: true,
    filter: (file) => !["node_modules", ".git"].includes(path.basename(file)),
  });
  const { scripts, ...fields } = JSON.parse(readFileSync(path.join(copy, "package.json"), "utf8"));
  writeFiles(copy, { "package.json": fields });
  return path.join(copy, (await run("npm", ["pack", "--silent"], copy)).trim());
}

it("installs from its tarball, and makes a plugin that passes its tests and runs", { timeout: 600_000 }, async () => {
  const [elsewhere, plugin] = [
    writeFiles(path.join(home.root, "elsewhere"), { "package.json": {} }),
    path.join(home.root, "hello"),
  ];
  const install = ["install", "--prefer-offline", "--no-audit", "--no-fund"];
  await run("npm", [...install, await packCheckout()], elsewhere);
  const bin = path.join(elsewhere, "node_modules/.bin/pulseclaw");
  const pulseclaw = (...args) => run(bin, args, home.root, { OPENCLAW_STATE_DIR: home.stateDir });

  await pulseclaw("plugins", "init", "hello");
  await run("npm", install, plugin);
  const { findings } = JSON.parse(await pulseclaw("plugins", "validate", "hello", "--offline", "--json"));
  expect(findings.filter(({ item }) => item.startsWith("npm")).map(({ status }) => status)).toEqual(["ok", "ok"]);

  await pulseclaw("plugins", "link", "hello");
  const { tools } = JSON.parse(await pulseclaw("plugins", "inspect", "hello", "--runtime", "--json"));
  expect(tools).toMatchObject([{ names: ["hello_greet"] }]);
});
