import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startRegistries } from "../support/registries.ts";

const home = new Home();
let registries;

beforeAll(async () => {
  registries = await startRegistries();
  home.env.npm_config_registry = registries.url;
});
afterAll(() => Promise.all([home.dispose(), registries.close()]));

const folder = (name, files) => writeFiles(path.join(home.root, name), files);
const read = (...parts) => readFileSync(path.join(...parts), "utf8");
const containing = (...texts) => texts.map((text) => expect.stringContaining(text));
const plugin = (id, source, fields = {}, files = {}) =>
  folder(id, {
    "openclaw.plugin.json": { id },
    "package.json": { name: id, version: "1.0.0", openclaw: { extensions: ["./index.ts"] }, ...fields },
    "index.ts": source,
    ...files,
  });

describe("plugins init", () => {
  it("names things after the folder", async () => {
    const { id, dir } = await home.json(["plugins", "init", "Tide Table"]);
    expect(id).toBe("tide-table");
    expect(read(dir, "index.ts")).toContain('"tide_table_greet"');
  });

  it("starts a plugin in a new repository, which keeps its README", async () => {
    const dir = folder("repository", { "README.md": "mine" });
    expect(await home.json(["plugins", "init", dir])).toMatchObject({ kept: ["README.md"] });
    expect([read(dir, "README.md"), existsSync(path.join(dir, "index.ts"))]).toEqual(["mine", true]);
  });

  it("replaces nothing, and refuses an id or a kind that cannot be", async () => {
    const dir = folder("taken", { "index.ts": "mine" });
    expect((await home.cli(["plugins", "init", dir])).stderr).toContain("already has index.ts");
    expect([readdirSync(dir), read(dir, "index.ts")]).toEqual([["index.ts"], "mine"]);
    expect((await home.cli(["plugins", "init", "x", "--id", "../up"])).stderr).toContain("--id");
    expect((await home.cli(["plugins", "init", "x", "--kind", "theme"])).stderr).toContain("provider");
    expect(existsSync(path.join(home.root, "x"))).toBe(false);
  });

  it("gives the SDK to a plugin that exists", async () => {
    const dir = plugin("older", "", { devDependencies: { openclaw: "2026.3.24", vitest: "4" } });
    await home.json(["plugins", "link-sdk"], { cwd: dir });
    const { openclaw, vitest } = JSON.parse(read(dir, "package.json")).devDependencies;
    expect([JSON.parse(read(openclaw.slice("file:".length), "package.json")).name, vitest]).toEqual([
      "pulseclaw-sdk",
      "4",
    ]);
  });
});

describe("plugins check", () => {
  it("names what a package needs and will not get, without running or installing it", async () => {
    const mark = path.join(home.root, "ran");
    const source = `
      import { writeFileSync } from "node:fs";
      import { noSuchHelper } from "openclaw/plugin-sdk/core";
      writeFileSync(${JSON.stringify(mark)}, "");
      export default (api) => [noSuchHelper, api.registerTool(), api.registerAgentHarness(), api.runtime.tasks, api.on("no_such_hook")];`;
    registries.publishToNpm(
      {
        name: "needy",
        version: "2.0.0",
        openclaw: { extensions: ["./index.js"] },
        scripts: { postinstall: `touch ${mark}` },
      },
      { "index.js": source },
    );
    expect(await home.json(["plugins", "check", "npm:needy"])).toMatchObject({
      id: "needy",
      verdict: "partly",
      lacks: containing("noSuchHelper", "api.registerAgentHarness", "api.runtime.tasks", "no_such_hook"),
      notes: containing("--allow-scripts needy"),
    });
    expect([existsSync(mark), existsSync(path.join(home.stateDir, "plugins"))]).toEqual([false, false]);
  });

  it("follows the modules that a bundled entry names, and sees a missing export that they call at once", async () => {
    const entry = `import { defineBundledChannelEntry } from "openclaw/plugin-sdk/channel-entry-contract";
      export default defineBundledChannelEntry({ importMetaUrl: import.meta.url, plugin: { specifier: "./channel.js" } });`;
    const channel = `import { early as now, guarded, late } from "openclaw/plugin-sdk/core";
      export default [now(), typeof guarded === "function" && guarded(), () => late()];`;
    expect(await home.json(["plugins", "check", plugin("eager", entry, {}, { "channel.js": channel })])).toMatchObject({
      verdict: "fails",
      errors: containing("channel.js needs early"),
    });
  });

  it("fails one that cannot load, and passes one that can", async () => {
    const broken = await home.cli([
      "plugins",
      "check",
      plugin("broken", 'import "openclaw/plugin-sdk/nope"; export default () => {};'),
    ]);
    expect([broken.code, broken.stdout]).toEqual([1, expect.stringMatching(/will not load.*plugin-sdk\/nope/s)]);
    const future = plugin("future", "export default () => {};", { openclaw: { minGatewayVersion: "9999.1" } });
    expect(await home.json(["plugins", "check", future])).toMatchObject({
      verdict: "fails",
      errors: containing("9999.1"),
    });
    expect((await home.json(["plugins", "check", plugin("plain", "export default () => {};")])).verdict).toBe("works");
  });
});

describe("plugins validate and pack", () => {
  const careless = () =>
    plugin(
      "careless",
      `import "openclaw/plugin-sdk/compat"; import "left-pad"; import "./helper.ts";
       export default (api) => { console.log("noise"); api.registerTool({ name: "bare", execute() {} }); };`,
      { files: ["index.ts", ".env"], scripts: { test: "echo 3 tests failed && exit 1" } },
      { "helper.ts": "", ".env": "KEY=1", "node_modules/left-pad/index.js": "" },
    );

  it("finds each fault on the checklist", async () => {
    registries.publishToNpm({ name: "careless", version: "1.0.0" });
    const { code, stdout } = await home.cli(["plugins", "validate", careless(), "--json"]);
    const failed = JSON.parse(stdout).findings.filter(({ status }) => status === "failed");
    expect(code).toBe(1);
    expect(Object.fromEntries(failed.map(({ item, details }) => [item, details]))).toEqual({
      Imports: containing('"left-pad", which users will not have', "plugins migrate"),
      "Published files": containing("openclaw.plugin.json", "helper.ts", ".env"),
      Documentation: containing("README", "repository"),
      Version: containing("already published"),
      Contract: containing("no description", "deprecated"),
      "npm test": containing("3 tests failed"),
    });
  });

  it("passes a plugin of the object dialect, with the config that it needs", async () => {
    const dir = folder("shouter", {
      "package.json": {
        name: "shouter",
        version: "1.0.0",
        openclaw: { type: "tool", configSchema: { required: ["key"] } },
      },
      "src/index.ts":
        'export default { type: "tool", tools: [{ name: "shout", description: "Shout", handler() {} }] };',
      "README.md": "Shouts.",
    });
    const validate = async (...flags) => {
      const { ok, findings } = await home.json(["plugins", "validate", dir, "--no-scripts", ...flags]);
      return { ok, ...Object.fromEntries(findings.map(({ item, status }) => [item, status])) };
    };
    expect(await validate("--offline")).toMatchObject({ ok: true, Contract: "skipped", Version: "skipped" });
    expect(await validate("--config", "{ key: 1 }")).toMatchObject({ ok: true, Contract: "ok", Version: "ok" });
  });

  it("keeps no tarball that would not work", async () => {
    const { code, stderr } = await home.cli(["plugins", "pack", careless()]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/helper\.ts.*openclaw\.plugin\.json.*\.env/s)]);
    expect(readdirSync(careless()).filter((name) => name.endsWith(".tgz"))).toEqual([]);
  });

  it("misses no skill or late import, and packs no earlier tarball", async () => {
    const files = {
      "openclaw.plugin.json": { id: "partial", skills: ["skills"] },
      "skills/tea/SKILL.md": "",
      "late.ts": "",
      "partial-0.9.0.tgz": "",
    };
    const fields = { files: ["index.ts", "*.json", "*.tgz"] };
    const dir = plugin("partial", 'export default () => import("./late.ts");', fields, files);
    expect((await home.cli(["plugins", "pack", dir])).stderr).toMatch(/late\.ts.*SKILL\.md.*earlier tarball/s);
  });

  it("packs one that publishes only what it builds", async () => {
    const openclaw = { extensions: ["./index.ts"], runtimeExtensions: ["./dist/index.js"] };
    const source = "export default () => {};";
    const dir = plugin("compiled", source, { openclaw, files: ["dist", "*.json"] }, { "dist/index.js": source });
    expect(await home.json(["plugins", "pack", dir])).toMatchObject({ verdict: "works" });
  });

  it("outlives a plugin that exits, and notices an entry with another id", async () => {
    const source = `import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
      export default definePluginEntry({ id: "other", register: () => process.exit(3) });`;
    const { stdout } = await home.cli(["plugins", "validate", plugin("quitter", source), "--offline"]);
    expect(stdout).toMatch(/calls itself "other".*failed +Contract.*process\.exit\(3\)/s);
  });

  it("builds and packs one that then installs", async () => {
    const fields = { openclaw: { extensions: ["./built.js"] }, scripts: { build: "cp index.ts built.js" } };
    const { file } = await home.json([
      "plugins",
      "pack",
      plugin("built", "export default () => {};", fields),
      "--out",
      "out",
    ]);
    expect(file).toBe(path.join(home.root, "out/built-1.0.0.tgz"));
    expect((await home.json(["plugins", "install", file])).plugin.id).toBe("built");
  });
});

describe("plugins migrate", () => {
  const OLD =
    `\uFEFFimport { emptyPluginConfigSchema as none, type OpenClawPluginApi, KeyedAsyncQueue } from 'clawdbot/plugin-sdk'
import { resolveAgentDir } from "openclaw/extension-api";
export {
  // Needed by the tests.
  normalizeAccountId,
} from "openclaw/plugin-sdk/compat";
export default { configSchema: none(), register: (host: OpenClawPluginApi) => host.logger.warn(resolveAgentDir(), new KeyedAsyncQueue()) };
`.replaceAll("\n", "\r\n");
  const NEW =
    `\uFEFFimport { emptyPluginConfigSchema as none, type OpenClawPluginApi } from 'openclaw/plugin-sdk/plugin-entry'
import { KeyedAsyncQueue } from 'openclaw/plugin-sdk/keyed-async-queue'
// Needed by the tests.
export { normalizeAccountId } from "openclaw/plugin-sdk/account-id";
export default { configSchema: none(), register: (host: OpenClawPluginApi) => host.logger.warn(host.runtime.agent.resolveAgentDir(), new KeyedAsyncQueue()) };
`.replaceAll("\n", "\r\n");

  it("shows the diff first, and with --write changes the imports and nothing else", async () => {
    const dir = home.plugin("aged", { source: OLD, files: { "node_modules/other/index.js": OLD } });
    expect((await home.cli(["plugins", "migrate", dir])).stdout).toMatch(/^--- a\/index\.ts.*Add --write/s);
    expect(read(dir, "index.ts")).toBe(OLD);
    expect(await home.json(["plugins", "migrate", dir, "--write"])).toMatchObject({ written: true, left: [] });
    expect([read(dir, "index.ts"), read(dir, "node_modules/other/index.js")]).toEqual([NEW, OLD]);
    const { plugin } = await home.json(["plugins", "inspect", "aged", "--runtime"]);
    expect(plugin).toMatchObject({ status: "loaded", warnings: [] });
  });

  it("leaves what it cannot be sure of, and says where", async () => {
    const dir = folder("tangled", {
      "a.ts": `import * as sdk from "openclaw/plugin-sdk";
import { noSuchHelper } from "openclaw/plugin-sdk/compat";
import { resolveAgentDir, resolveAgentIdentity } from "openclaw/extension-api";
export const dir = () => resolveAgentDir();
export default (api) => [resolveAgentIdentity(), (resolveAgentIdentity) => resolveAgentIdentity()];`,
      "b.js": 'require("openclaw/plugin-sdk"); }',
    });
    expect(await home.json(["plugins", "migrate", dir, "--write"])).toEqual({
      changes: [],
      written: false,
      left: containing(
        "a.ts:1:",
        "a.ts:2:",
        "a.ts:3: resolveAgentDir",
        "a.ts:3: resolveAgentIdentity",
        "b.js: It could not",
      ),
    });
  });
});
