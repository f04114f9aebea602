import { existsSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { Home, toolSource, writeFiles } from "../support/home.ts";

const byId = async (home) =>
  Object.fromEntries((await home.json(["plugins", "list"])).plugins.map((each) => [each.id, each]));
const marks = 'import { writeFileSync } from "node:fs"; writeFileSync("ran", ""); export default () => {};';

describe("without running any code", () => {
  let home;
  afterEach(() => home.dispose());

  it("decides what is on, and says why the rest is off", async () => {
    const entries = { off: { enabled: false } };
    home = await Home.create({ plugins: { allow: ["on", "denied", "off"], deny: ["denied"], entries } });
    for (const id of ["on", "denied", "off", "unlisted"]) home.plugin(id, { source: marks });
    writeFiles(home.workspace, { ".openclaw/extensions/planted.ts": marks });
    expect(await byId(home)).toMatchObject({
      on: { status: "loaded" },
      denied: { disabledReason: "It is in plugins.deny." },
      off: { disabledReason: "plugins.entries.off.enabled is false." },
      unlisted: { disabledReason: "It is not in plugins.allow." },
      planted: { disabledReason: expect.stringContaining("plugins enable planted") },
      openai: { status: "disabled", origin: "bundled" },
    });
    expect(existsSync(path.join(home.root, "ran"))).toBe(false);
  });

  it("prefers the configured copy of a plugin, and names what it hides or cannot find", async () => {
    home = await Home.create({ plugins: { load: { paths: ["~/mine", "~/gone"] }, entries: { absent: {} } } });
    home.plugin("twice");
    writeFiles(home.root, { "mine/openclaw.plugin.json": '\uFEFF// mine\r\n{ id: "twice", }', "mine/index.js": "" });
    const { stdout, stderr } = await home.cli(["plugins", "inspect", "twice"]);
    expect(stdout).toContain(path.join(home.root, "mine"));
    expect(stderr).toMatch(/gone, which does not exist.*is hidden by.*"absent", which is not installed/s);
  });

  it("finds faults in manifests and configs", async () => {
    const entries = { typed: { config: { limit: "ten" } }, single: { instances: { a: {} } } };
    home = await Home.create({ plugins: { entries } });
    home.plugin("typed", { manifest: { configSchema: { properties: { limit: { type: "number" } } } } });
    home.plugin("single");
    home.plugin("future", { openclaw: { minGatewayVersion: "3000.1" } });
    home.plugin("escaping", { openclaw: { extensions: ["../typed/index.ts"] } });
    home.plugin("torn", { files: { "openclaw.plugin.json": '{\n"id": ' } });
    home.plugin("pathlike", { manifest: { id: "../up" } });
    const errors = Object.entries(await byId(home)).filter(([, { error }]) => error);
    expect(Object.fromEntries(errors.map(([id, { error }]) => [id, error]))).toEqual({
      typed: expect.stringMatching(/"limit" must be number.*plugins.entries.typed.config.limit/),
      single: expect.stringContaining("multiInstance"),
      future: expect.stringContaining("3000.1"),
      escaping: expect.stringContaining("lies outside"),
      torn: expect.stringContaining("openclaw.plugin.json:2"),
      pathlike: expect.stringContaining("not allowed"),
    });
  });
});

describe("a gateway with plugins of every shape", () => {
  let home;

  beforeAll(async () => {
    const entries = {
      quiet: { hooks: { allowConversationAccess: false } },
      counter: { config: { step: 10 }, instances: { a: {}, b: { config: { step: 1 } } } },
    };
    home = await Home.create({ plugins: { entries } });
    home.plugin("entry", {
      manifest: { configSchema: { type: "object", properties: { size: { default: 3 } } } },
      source: `
        import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
        import { Type } from "@sinclair/typebox";
        process.stdout.write("noise at import\\n");
        export default definePluginEntry({
          id: "entry",
          async register(api) {
            await new Promise((resolve) => setTimeout(resolve, 50));
            api.registerHttpRoute({ path: "/late", auth: "plugin", handler: (_request, response) => response.end("late") });
            api.registerTool({ name: "size", parameters: Type.Object({}), execute: () => api.pluginConfig });
          },
          registerFull(api) {
            api.registerService({ id: "worker", start: () => console.log("worker up"), stop: () => console.log("worker down") });
            api.registerCli(({ program }) => program.command("greet <name>").action((name) => console.log("Hi", name)));
          },
        });`,
    });
    home.plugin("common", {
      openclaw: { extensions: ["./main.cjs"] },
      files: {
        "main.cjs": `require("openclaw/plugin-sdk"); exports.default = { activate(api) { ${toolSource("old", "return 'cjs';")} } };`,
      },
    });
    home.plugin("counter", {
      openclaw: { type: "tool", multiInstance: true },
      source:
        'let n = 0; export default { type: "tool", tools: [{ name: "count", handler: (_, c) => (n += c.config.step) }] };',
    });
    home.plugin("quiet", { register: 'api.on("agent_end", () => {}); api.on("no_such_hook", () => {});' });
    home.plugin("named", { source: "export const plugin = { register() {} };" });
    home.plugin("half", { register: `${toolSource("leftover", "")} throw new Error("half way");` });
    home.plugin("lost", { source: 'import "openclaw/plugin-sdk/no-such-part"; export default () => {};' });
    await home.start();
  });
  afterAll(() => home.dispose());

  it("serves all that they registered by the time it answers", async () => {
    expect((await home.request("/late", undefined, { token: null })).text).toBe("late");
    expect([await home.toolText("size"), await home.toolText("old")]).toEqual(['{"size":3}', "cjs"]);
  });

  it("gives each instance its own modules and config", async () => {
    const counts = [await home.toolText("a__count"), await home.toolText("a__count"), await home.toolText("b__count")];
    expect(counts).toEqual(["10", "20", "1"]);
  });

  it("marks those that failed, with the reason, and keeps nothing of them", async () => {
    expect(await byId(home)).toMatchObject({
      named: { status: "error", error: expect.stringContaining("export default") },
      half: { status: "error", error: "half way" },
      lost: { status: "error", error: expect.stringContaining("no-such-part") },
    });
    expect((await home.invoke("leftover")).status).toBe(404);
    expect((await home.cli(["gateway", "status"])).stdout).toContain("half: failed. half way");
  });

  it("reports hooks that will never fire", async () => {
    expect((await byId(home)).quiet.warnings).toEqual([
      expect.stringContaining("plugins.entries.quiet.hooks.allowConversationAccess"),
      expect.stringContaining("no_such_hook"),
    ]);
  });

  it("stops services, and exits cleanly", async () => {
    expect(await home.stop()).toBe(0);
    expect(home.log.match(/worker \w+/g)).toEqual(["worker up", "worker down"]);
  });

  it("prints only JSON from inspect --runtime, and starts no service for it", async () => {
    const { stdout, output } = await home.cli(["plugins", "inspect", "entry", "--runtime", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ tools: [{ names: ["size"] }], services: ["worker"], httpRouteCount: 1 });
    expect(output).not.toContain("worker up");
  });

  it("runs a plugin's own command, and refuses one that nobody has", async () => {
    expect(await home.cli(["greet", "there"])).toMatchObject({ code: 0, stdout: "Hi there\n" });
    expect(await home.cli(["greet"])).toMatchObject({ code: 1, stderr: expect.stringContaining("missing required") });
    expect(await home.cli(["plugin"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Did you mean plugins"),
    });
  });
});

it("lists the commands that manifests declare in the help", async () => {
  const own = await Home.create();
  own.plugin("brewer", { manifest: { cliCommands: [{ name: "brew", description: "Make tea" }] } });
  expect((await own.cli(["--help"])).stdout).toMatch(/brew +Make tea.*workflows/s);
  await own.dispose();
});
