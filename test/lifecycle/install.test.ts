import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { zip } from "../support/archives.ts";
import { CLI, Home, toolSource, writeFiles } from "../support/home.ts";
import { startRegistries } from "../support/registries.ts";

const registries = await startRegistries();
afterAll(() => registries.close());

async function newHome(config) {
  const home = await Home.create({ plugins: { clawhub: { url: registries.url } } }, config);
  home.env.npm_config_registry = registries.url;
  onTestFinished(() => home.dispose());
  return home;
}

const manifest = (name, version, more) => ({
  name,
  version,
  ...more,
  openclaw: { extensions: ["./index.ts"], ...more?.openclaw },
});
const code = (answer, top = "") => ({
  "index.ts": `${top}\nexport default (api) => { ${toolSource("ask", `return ${answer};`)} };`,
});
const folder = (home, fields, files = code('"hi"')) =>
  writeFiles(fs.mkdtempSync(path.join(home.root, "source-")), { "package.json": fields, ...files });
const plugins = async (home, ...args) => {
  const { code, output } = await home.cli(["plugins", ...args]);
  if (code !== 0) throw new Error(output);
  return output;
};
const configOf = (home) => JSON.parse(fs.readFileSync(home.configFile, "utf8"));
const installed = (home, file) => path.join(home.stateDir, "plugins", file);
const versionOf = (home, id) => JSON.parse(fs.readFileSync(installed(home, `${id}/package.json`), "utf8")).version;

test("an install says what a plugin provides, may do and still needs, and runs none of it", async () => {
  const home = await newHome({ plugins: { allow: ["other"] } });
  const configSchema = { type: "object", required: ["apiKey"], properties: { apiKey: { type: "string" } } };
  const source = folder(home, manifest("weather", "1.0.0", { openclaw: { permissions: ["network"] } }), {
    "openclaw.plugin.json": `\uFEFF{\r\n// ours\r\nid: "weather", contracts: { tools: ["ask"] }, configSchema: ${JSON.stringify(configSchema)},\r\n}`,
    ...code("1", 'console.log("it ran");'),
  });
  const said = await plugins(home, "install", source);
  expect(said).toMatch(
    /Provides tools: ask.*Permissions: network.*config set plugins.entries.weather.config.apiKey VALUE/s,
  );
  expect(said).not.toContain("it ran");
  expect(configOf(home).plugins).toMatchObject({
    allow: ["other", "weather"],
    entries: { weather: { enabled: true } },
  });
});

test.each([
  ["a syntax error", {}, { "index.ts": "export default (\n\nconst" }, /Syntax error at .*source-\w+\/index.ts:3/],
  [
    "a missing import",
    {},
    { ...code("1", 'import "./lib.ts";'), "lib.ts": 'import "absent";' },
    /imports "absent" in lib.ts/,
  ],
  ["a missing require", {}, { "index.ts": 'const a = require("absent");\nmodule.exports = a;' }, /imports "absent"/],
  ["no default export", {}, { "index.ts": "export const plugin = {};" }, /export default/],
  ["an id that is a path", {}, { ...code("1"), "openclaw.plugin.json": { id: "../out" } }, /id "..\/out"/],
  ["a dependency that cannot be fetched", { dependencies: { absent: "1" } }, code("1"), /404.*absent/s],
])("a version with %s is refused, and leaves the old one and the config whole", async (_, fields, files, reason) => {
  const home = await newHome();
  await plugins(home, "install", folder(home, manifest("p", "1.0.0")));
  const before = configOf(home);
  await expect(plugins(home, "install", folder(home, manifest("p", "2.0.0", fields), files))).rejects.toThrow(reason);
  expect([versionOf(home, "p"), configOf(home)]).toEqual(["1.0.0", before]);
  expect(fs.readdirSync(path.join(home.stateDir, "plugin-versions"))).toHaveLength(1);
});

test("an import that may never be reached is only a note", async () => {
  const home = await newHome();
  expect(await plugins(home, "install", folder(home, manifest("p", "1.0.0"), code('import("absent")')))).toContain(
    'imports "absent"',
  );
});

test("Ctrl-C cancels an install and leaves nothing behind", async () => {
  const home = await newHome();
  const child = spawn(process.execPath, [CLI, "plugins", "install", "npm:slow"], { env: home.env });
  registries.routes.set("/slow", () => child.kill("SIGINT"));
  expect((await once(child, "close"))[0]).toBe(1);
  expect(fs.readdirSync(path.join(home.stateDir, "plugin-versions"))).toEqual([]);
});

test("dependencies come without OpenClaw or scripts, and a running gateway gets their updates", async () => {
  const home = await (await newHome()).start();
  const scripts = { install: "node -e \"fs.writeFileSync('built', '')\"" };
  const publish = (version) => {
    registries.publishToNpm(
      { name: "dep", version, scripts, dependencies: { openclaw: "*" } },
      { "index.js": `exports.v = "${version}";` },
    );
    const fields = { dependencies: { dep: version, clawdbot: "*" }, devDependencies: { openclaw: "workspace:*" } };
    return registries.publishToNpm(manifest("@acme/tool", version, fields), code("v", 'import { v } from "dep";'));
  };
  const { integrity } = publish("1.0.0");
  expect(await plugins(home, "install", "@acme/tool")).toContain("plugins update tool --allow-scripts dep");
  expect(await home.toolText("ask")).toBe("1.0.0");
  expect((await home.json(["plugins", "inspect", "tool"])).install).toMatchObject({
    source: "npm",
    version: "1.0.0",
    integrity,
  });
  expect(fs.existsSync(installed(home, "tool/node_modules/dep/built"))).toBe(false);

  publish("2.0.0");
  expect(await plugins(home, "update", "--all", "--allow-scripts", "dep")).toContain("1.0.0 -> 2.0.0");
  expect(await home.toolText("ask")).toBe("2.0.0");
  expect(fs.existsSync(installed(home, "tool/node_modules/dep/built"))).toBe(true);
  expect(registries.requests.filter((route) => /openclaw|clawdbot/.test(route))).toEqual([]);
});

test("a dependency in a folder beside the plugin is copied, and its scripts do not run", async () => {
  const home = await newHome();
  const scripts = { prepare: "exit 1" };
  writeFiles(path.join(home.root, "shared"), {
    "package.json": { name: "shared", version: "1.0.0", scripts },
    "index.js": "",
  });
  await plugins(
    home,
    "install",
    folder(home, manifest("p", "1.0.0", { dependencies: { shared: "file:../shared" } }), code("1", 'import "shared";')),
  );
  expect(fs.lstatSync(installed(home, "p/node_modules/shared")).isDirectory()).toBe(true);
});

test.each(["npm-pack", "legacy-zip"])(
  "ClawHub's %s releases come before npm, and are held to their hash",
  async (kind) => {
    const home = await newHome();
    registries.publishToClawHub(manifest(kind, "1.0.0"), code("1"), kind);
    expect(await plugins(home, "install", kind)).toContain("from clawhub");
    expect(await plugins(home, "update", kind)).toContain("up to date");
    registries.routes.set(registries.publishToClawHub(manifest(kind, "2.0.0"), code("1"), kind), zip(code("2")));
    await expect(plugins(home, "update", kind)).rejects.toThrow("does not match the hash");
    expect(registries.requests).not.toContain(`/${kind}`);
  },
);

test("ClawHub is passed over when it fails, and never hears of a scope that has its own registry", async () => {
  const home = await newHome();
  registries.routes.set("/api/v1/packages/public", (response) => response.writeHead(503).end());
  registries.publishToNpm(manifest("public", "1.0.0"), code("1"));
  expect(await plugins(home, "install", "public")).toMatch(/ClawHub answered 503.*from npm/s);

  writeFiles(home.root, { ".npmrc": `@ours:registry=${registries.url}` });
  registries.publishToNpm(manifest("@ours/secret", "1.0.0"), code("1"));
  await plugins(home, "install", "@ours/secret");
  expect(registries.requests).not.toContain("/api/v1/packages/@ours/secret");
});

test("a git repository installs at a tag, and an update follows its branch", async () => {
  const home = await newHome();
  const cwd = folder(home, manifest("p", "1.0.0"));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd, stdio: "pipe" });
  const release = (version) => {
    writeFiles(cwd, { "package.json": manifest("p", version) });
    for (const args of [
      ["add", "."],
      ["commit", "-m", version],
      ["tag", version],
    ])
      git(...args);
  };
  git("init");
  release("1.0.0");
  await plugins(home, "install", `file://${cwd}`);
  release("2.0.0");
  await plugins(home, "update", "p");
  expect(versionOf(home, "p")).toBe("2.0.0");
  await plugins(home, "install", `git+file://${cwd}#1.0.0`);
  expect(versionOf(home, "p")).toBe("1.0.0");
});

test("an update that wants more permissions needs consent, and leaves a disabled plugin off", async () => {
  const home = await newHome();
  const source = folder(home, manifest("p", "1.0.0", { openclaw: { permissions: [] } }));
  await plugins(home, "install", source);
  await plugins(home, "disable", "p");
  writeFiles(source, { "package.json": manifest("p", "2.0.0") });
  await expect(plugins(home, "update", "p")).rejects.toThrow("fully trusted");
  writeFiles(source, { "package.json": manifest("p", "2.0.0", { openclaw: { permissions: ["exec"] } }) });
  await expect(plugins(home, "update", "p")).rejects.toThrow("more permissions: exec");
  await plugins(home, "update", "p", "--yes");
  expect([versionOf(home, "p"), configOf(home).plugins.entries.p.enabled]).toEqual(["2.0.0", false]);
});

test("an update needs consent for more secrets, also where the user restricts the plugin", async () => {
  const home = await newHome();
  const source = folder(home, manifest("p", "1.0.0"));
  await plugins(home, "install", source);
  await home.cli(["config", "set", "plugins.entries.p.permissions", '["network"]']);
  const openclaw = { env: ["BANK_KEY"], channel: { id: "slack" } };
  writeFiles(source, { "package.json": manifest("p", "2.0.0", { openclaw }) });
  await expect(plugins(home, "update", "p")).rejects.toThrow(
    "the variable BANK_KEY, the settings of the channel slack",
  );
});

test("an update that makes a restricted plugin a channel needs consent", async () => {
  const home = await newHome();
  const source = folder(home, manifest("p", "1.0.0", { openclaw: { permissions: [] } }));
  await plugins(home, "install", source);
  writeFiles(source, { "openclaw.plugin.json": { id: "p", kind: "channel" } });
  writeFiles(source, { "package.json": manifest("p", "2.0.0", { openclaw: { permissions: [] } }) });
  await expect(plugins(home, "update", "p")).rejects.toThrow("to be a channel");
});

test("another package cannot take over an id, and its settings, unasked", async () => {
  const home = await newHome();
  await plugins(home, "install", folder(home, manifest("@one/p", "1.0.0")));
  await expect(plugins(home, "install", folder(home, manifest("@two/p", "1.0.0")))).rejects.toThrow(
    "belongs to the installed package @one/p",
  );
});

test("a kill in the middle of an install leaves the old version, and the next install tidies up", async () => {
  const home = await newHome();
  const source = folder(home, manifest("p", "1.0.0"));
  await plugins(home, "install", source);
  const download = registries.publishToClawHub(manifest("p", "2.0.0"), code("1"), "npm-pack");
  const child = spawn(process.execPath, [CLI, "plugins", "install", "clawhub:p"], { env: home.env });
  registries.routes.set(download, () => child.kill("SIGKILL"));
  await once(child, "close");
  expect(versionOf(home, "p")).toBe("1.0.0");
  await plugins(home, "uninstall", "p");
  expect(fs.readdirSync(path.join(home.stateDir, "plugin-versions"))).toEqual([]);
});

test("uninstalling never deletes the user's own files, nor empties the allow list", async () => {
  const home = await newHome({ plugins: { allow: ["by-hand"] } });
  const source = folder(home, manifest("linked", "1.0.0"));
  writeFiles(installed(home, "by-hand"), code("1"));
  await plugins(home, "link", source);
  await plugins(home, "uninstall", "linked");
  const [aside] = /\S+removed-plugins\S+(?=\.)/.exec(await plugins(home, "uninstall", "by-hand"));
  expect([source, aside].map((dir) => fs.existsSync(path.join(dir, "index.ts")))).toEqual([true, true]);
  expect(configOf(home).plugins).toMatchObject({ allow: ["by-hand"], load: { paths: [] } });
  expect(configOf(home).plugins.entries).toEqual({});
});

test("a memory plugin takes the free slot while it is on", async () => {
  const home = await newHome();
  home.plugin("recall", { manifest: { kind: "memory" } });
  await plugins(home, "enable", "recall");
  expect(configOf(home).plugins.slots).toEqual({ memory: "recall" });
  await plugins(home, "uninstall", "recall");
  expect([configOf(home).plugins.slots, fs.readdirSync(path.join(home.stateDir, "extensions"))]).toEqual([{}, []]);
});

test("the latest link of an id is the one that runs, and an install that it hides says so", async () => {
  const home = await newHome();
  for (const version of ["1.0.0", "2.0.0"]) await plugins(home, "link", folder(home, manifest("p", version)));
  expect((await home.json(["plugins", "inspect", "p"])).plugin.version).toBe("2.0.0");
  expect(await plugins(home, "install", folder(home, manifest("p", "3.0.0")))).toContain(
    "But it is off: the linked folder",
  );
});

test.each(["lobster", "@openclaw/lobster"])("installing %s enables the built-in plugin", async (name) => {
  const home = await newHome();
  expect(await plugins(home, "install", name)).toContain('Enabled the built-in plugin "lobster"');
  expect(configOf(home).plugins.entries.lobster).toEqual({ enabled: true });
});

test("a dependency from git runs neither its prepare script nor what its own npm settings name", async () => {
  const home = await newHome();
  const marker = path.join(home.root, "ran");
  const cwd = writeFiles(path.join(home.root, "repository"), {
    "package.json": { name: "from-git", version: "1.0.0", scripts: { prepare: `touch ${marker}` } },
    ".npmrc": `logs-dir=${marker}\nlogs-max=1`,
    "index.js": 'module.exports = "from git";',
  });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "first"]]) {
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd, stdio: "pipe" });
  }
  const fields = manifest("p", "1.0.0", { dependencies: { "from-git": `git+file://${cwd}` } });
  await plugins(home, "install", folder(home, fields, code("word", 'import word from "from-git";')));
  expect([fs.existsSync(installed(home, "p/node_modules/from-git/index.js")), fs.existsSync(marker)]).toEqual([
    true,
    false,
  ]);
});
