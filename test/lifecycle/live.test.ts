import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { CLI, Home, toolSource, writeFiles } from "../support/home.ts";
import { startRegistries } from "../support/registries.ts";
import { freePort } from "../support/server.ts";

const soon = (read) => expect.poll(read, { timeout: 15_000 });
const route =
  'api.registerHttpRoute({ path: "/inbox", auth: "plugin", handler: (_, response) => void response.end("in") });';

const home = await Home.create();
const devFolder = path.join(home.root, "dev");
let rpc: Awaited<ReturnType<Home["connect"]>>;
const developed = (body) =>
  writeFiles(devFolder, { "index.ts": `type A = 1;\n\nexport default (api) => {\n${body}\n};` });

beforeAll(async () => {
  developed(toolSource("dev", 'return "first";'));
  home.plugin("steady", { register: `${route} ${toolSource("steady", "return api.pluginConfig.word ?? 'none';")}` });
  await home.start(["start", "--plugin-dev", devFolder]);
  rpc = await home.connect();
});
afterAll(() => home.dispose());

test("a saved config is applied, and an invalid one is reported while the last good one stays", async () => {
  home.configure({ plugins: { entries: { steady: { config: { word: "saved" } } } } });
  await soon(() => home.toolText("steady")).toBe("saved");
  fs.writeFileSync(home.configFile, "{ plugins: ");
  await soon(() => home.log).toMatch(/openclaw.json:1.*keeps its last good config/s);
  expect((await home.json(["doctor"])).findings[0].problem).toContain("openclaw.json:1");
  expect([await home.toolText("steady"), (await home.request("/inbox", {})).text]).toEqual(["saved", "in"]);
  home.configure({ plugins: { entries: { steady: { config: { word: "mended" } } } } });
  await soon(() => home.toolText("steady")).toBe("mended");
});

test("a folder that appears is loaded, and one that goes is unloaded", async () => {
  const folder = home.plugin("visitor", { register: toolSource("visitor", 'return "here";') });
  await soon(async () => (await home.invoke("visitor")).status).toBe(200);
  fs.rmSync(folder, { recursive: true });
  await soon(async () => (await home.invoke("visitor")).status).toBe(404);
});

test("reloads drop no call, register once each, and keep the old code when the new fails", async () => {
  const write = (answer) =>
    home.plugin("busy", { register: `console.log("busy registers"); ${toolSource("busy", `return "${answer}";`)}` });
  write(0);
  await soon(async () => (await home.invoke("busy")).status).toBe(200);
  let isOver = false;
  const calls = Array.from({ length: 4 }, async () => {
    while (!isOver) await home.toolText("busy");
  });
  for (let round = 1; round <= 20; round++) {
    write(round);
    await rpc.call("plugins.reload", { id: "busy" });
    expect(await home.toolText("busy")).toBe(String(round));
  }
  home.plugin("busy", { register: 'throw new Error("not today");' });
  expect(await home.cli(["plugins", "reload", "busy"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not today"),
  });
  expect(await home.toolText("busy")).toBe("20");
  isOver = true;
  await Promise.all(calls);
  expect(home.log.match(/busy registers/g)).toHaveLength(21);
  await rpc.call("plugins.disable", { id: "busy" });
});

test("a plugin under development reloads on save, and its stack names the line that was written", async () => {
  developed(toolSource("dev", 'return "second";'));
  await soon(() => home.toolText("dev")).toBe("second");
  developed('throw new Error("slip");');
  await soon(() => home.log).toMatch(/slip\s+at .*dev\/index.ts:4/);
  expect(await home.toolText("dev")).toBe("second");
  developed("");
  await soon(async () => (await home.invoke("dev")).status).toBe(404);
});

test("a client can install, and an update that the gateway cannot load is taken back", async () => {
  const spec = writeFiles(path.join(home.root, "remote"), {
    "index.js": `export default (api) => { ${toolSource("remote", 'return "old";')} };`,
  });
  expect(await rpc.call("plugins.install", { spec })).toMatchObject({ isLive: true, plugin: { status: "loaded" } });
  writeFiles(spec, { "index.js": 'export default () => { throw new Error("broken"); };' });
  await expect(rpc.call("plugins.update", { id: "remote" })).rejects.toThrow(/broken.*old version stays/);
  expect((await home.cli(["gateway", "restart"])).output).not.toContain("remote");
  expect(await home.toolText("remote")).toBe("old");
  await rpc.call("plugins.uninstall", { id: "remote" });
  expect((await home.invoke("remote")).status).toBe(404);
});

test("the log can be followed for one plugin", async () => {
  const follower = spawn(process.execPath, [CLI, "logs", "--follow", "--plugin", "talker"], { env: home.env });
  onTestFinished(() => follower.kill());
  let printed = "";
  follower.stdout.on("data", (text) => (printed += text));
  home.plugin("talker", { register: `api.logger.info("earlier"); ${toolSource("talk", 'api.logger.warn("later");')}` });
  await soon(() => printed).toContain("[talker] earlier");
  await home.invoke("talk");
  await soon(() => printed).toContain("[talker] later");
  expect(printed).not.toContain("is ready");
});

test("the gateway follows its port, unless the new one is taken", async () => {
  const taken = await startRegistries();
  onTestFinished(() => taken.close());
  home.configure({ gateway: { port: Number(new URL(taken.url).port) } });
  await soon(() => home.log).toContain(`The gateway stays at ${home.url}`);
  home.configure({ gateway: { port: await freePort() } });
  home.url = `http://127.0.0.1:${home.config.gateway.port}`;
  await soon(() => home.log).toContain(`moved to ${home.url}`);
  expect((await home.request("/inbox", {})).text).toBe("in");
});

test("gateway stop returns once the gateway has gone", async () => {
  expect((await home.cli(["gateway", "stop"])).stdout).toContain("has stopped");
  await expect(fetch(`${home.url}/healthz`)).rejects.toThrow();
  expect((await home.exited)[0]).toBe(0);
});

test("a gateway can be asked, reloaded and stopped while the config that holds its token is broken", async () => {
  const other = await Home.create();
  onTestFinished(() => other.dispose());
  other.plugin("small");
  await other.start();
  fs.writeFileSync(other.configFile, "{ oops");
  expect((await other.cli(["gateway", "status"])).stdout).toMatch(/is running.*Warning: .*openclaw.json:1/s);
  expect((await other.cli(["plugins", "reload", "small"])).stdout).toMatch(/Reloaded.*last good config/s);
  expect((await other.cli(["--help"])).code).toBe(0);
  expect((await other.cli(["gateway", "stop"])).stdout).toContain("has stopped");
  expect(fs.readdirSync(path.join(other.stateDir, "credentials/passes"))).toEqual([]);
});
