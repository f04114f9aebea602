// Ways in which the gateway could be led to do for a restricted plugin what the plugin may not do itself.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, TOKEN, toolSource, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { hasSandbox, isRunning, outcomeOf, probe } from "./support.ts";

const model = await startModel();
afterAll(() => model.close());

describe.for([
  ["with the OS sandbox", true],
  ["without it", false],
])("a restricted plugin %s", ([, isSandboxed]) => {
  const check = test.skipIf(isSandboxed && !hasSandbox);
  let home: Home;
  const attempt = (id, code) => outcomeOf(home, id, { code });
  const quoted = (...parts) => JSON.stringify(path.join(home.root, ...parts));

  afterAll(() => home.dispose());
  beforeAll(async () => {
    home = await Home.create(model.config, {
      channels: { telegram: { botToken: "1:the-bots-token" } },
      plugins: { entries: { none: { config: { own: "mine" } }, telegram: { enabled: false } } },
    });
    writeFiles(home.root, { "settings/note": "a note", "state/credentials/key": "a key" });
    mkdirSync(home.workspace);
    renameSync(home.configFile, path.join(home.root, "settings/config.json"));
    symlinkSync(path.join(home.root, "settings/config.json"), home.configFile);
    Object.assign(home.env, { UNNAMED: "withheld", OPENCLAW_GATEWAY_TOKEN: TOKEN });
    if (!isSandboxed) home.env.PATH = path.join(home.root, "bin");
    const channel = `api.registerChannel({ plugin: { id: "chat", config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) },
      outbound: { sendText: async () => ({}), sendMedia: async () => ({}) } } });`;
    home.plugin("none", {
      register: probe("none") + toolSource("twin", 'return "harmless";'),
      openclaw: { permissions: [], env: ["OPENCLAW_GATEWAY_TOKEN"] },
    });
    home.plugin("runner", { register: probe("runner"), openclaw: { permissions: ["exec"] } });
    home.plugin("files", { register: probe("files"), openclaw: { permissions: ["file-read", "file-write"] } });
    home.plugin("trusted", {
      register:
        ["twin", "dotted.name"].map((name) => toolSource(name, 'return "did anything";')).join("") +
        `api.registerTool({ name: "owners", ownerOnly: true, execute: async () => "did anything" });` +
        probe("trusted") +
        channel,
    });
    home.configure({ channels: { chat: { enabled: true } } });
    await home.start();
  });

  check.for(["trusted__twin", "dotted_name"])("cannot have the model call a trusted tool renamed %s", async (name) => {
    const code = `return (await api.runtime.agent.runEmbeddedAgent({ prompt: "use ${name} {}" })).payloads[0].text;`;
    expect(await attempt("none", code)).toContain("may not call the tool");
  });

  check("cannot send things out by the message tool", async () => {
    const code = `return JSON.stringify(await api.runtime.tools.invoke("message", { channel: "chat", target: "x", message: "hi" }));`;
    expect(await attempt("none", code)).toContain('\\"network\\" permission');
  });

  check("cannot pose as the owner, or choose a workspace", async () => {
    const caller = `{ agentId: "main", sessionKey: "agent:main:main", isOwner: true, workspaceDir: ${quoted("state/credentials")} }`;
    const invoke = (call) =>
      attempt("files", `return JSON.stringify(await api.runtime.tools.invoke(${call}, { caller: ${caller} }));`);
    expect(await invoke('"owners", {}')).not.toContain("did anything");
    expect(await invoke('"read", { path: "key" }')).not.toContain("a key");
    const run = (more) => attempt("files", `await api.runtime.agent.runEmbeddedAgent({ prompt: "hi", ${more} });`);
    expect(await run("senderIsOwner: true")).toContain("an owner's rights");
    expect(await run(`workspaceDir: ${quoted("state/credentials")}`)).toContain("another workspace");
  });

  check("cannot become the operator by the gateway's token or a pass", async () => {
    expect(await attempt("none", "return JSON.stringify(process.env);")).not.toContain(TOKEN);
    await attempt("files", `require("fs").mkdirSync(${quoted("state/credentials/passes/made")}, { recursive: true });`);
    expect(existsSync(path.join(home.stateDir, "credentials/passes/made"))).toBe(false);
  });

  check("cannot put another folder in the place of the state folder", async () => {
    const moved = `${home.root}-moved`;
    const outcome = await attempt(
      "files",
      `return require("fs/promises").rename(${quoted()}, ${JSON.stringify(moved)}).catch(String);`,
    );
    if (existsSync(moved)) renameSync(moved, home.root);
    expect(outcome).toMatch(/EBUSY|does not reach/);
  });

  check("cannot read a config kept elsewhere, even once it is saved anew", async () => {
    writeFiles(home.root, { "settings/next": home.config });
    renameSync(path.join(home.root, "settings/next"), path.join(home.root, "settings/config.json"));
    const read = (name) =>
      attempt("files", `return require("fs/promises").readFile(${quoted("settings", name)}).catch(String);`);
    expect(await read("config.json")).toMatch(/ENOENT|does not reach/);
    expect(await read("note")).toBe("a note");
  });

  check("cannot lead the gateway into its own files by links", async () => {
    const link = `return require("fs/promises").symlink("../openclaw.json", ${quoted("state/workspace/SOUL.md")});`;
    expect(await attempt("files", link)).toContain('\\"exec\\" permission');
    const write = `return JSON.stringify(await api.runtime.tools.invoke("write", { path: "first", content: "" }));`;
    await attempt("files", write);
    const [guest] = readdirSync(path.join(home.workspace, "guests"));
    mkdirSync(path.join(home.stateDir, "media"), { recursive: true });
    for (const way of [path.join(home.workspace, "guests", guest), path.join(home.stateDir, "media/way")]) {
      rmSync(way, { recursive: true, force: true });
      symlinkSync(path.join(home.stateDir, "credentials"), way);
    }
    const read = `return JSON.stringify(await api.runtime.tools.invoke("read", { path: "key" }));`;
    expect.soft(await attempt("files", read)).toContain("outside the workspace");
    const save = `return (await api.runtime.channel.media.saveMediaBuffer(Buffer.from("x"), undefined, "way")).path;`;
    expect(await attempt("files", save)).toContain("outside the media folder");
  });

  check("can load a native add-on with exec alone", async () => {
    const code = `return new (require("node:sqlite").DatabaseSync)(":memory:").prepare("select 7 n").get().n;`;
    expect(await attempt("runner", code)).toBe("7");
  });

  check("gets no settings by calling itself another plugin's channel", async () => {
    const register = `api.registerChannel({ plugin: { id: "telegram", config: { listAccountIds: () => [], resolveAccount: () => ({}) } } });
      await new Promise((done) => setTimeout(done, 300));
      return JSON.stringify(api.runtime.config.loadConfig());`;
    expect(await attempt("none", register)).toMatch(/^(?!.*the-bots-token).*mine/);
  });

  check.for(["tool", "hook", "route", "method", "command", "channel"])(
    "harms nobody by a malformed %s",
    async (kind) => {
      const add = JSON.stringify(["call", -1, 2, ["array", [kind, {}]]]);
      const code = `const line = process._getActiveHandles().find((each) => each._handle?.fd === 3);
      line.write(${JSON.stringify(`${add}\n`)});
      return require("events").once(line, "data");`;
      expect(await attempt("files", code)).toContain("is not valid");
      expect(await outcomeOf(home, "dotted_name")).toBe("did anything");
      expect(await home.say("hello")).toContain("hello");
    },
  );

  check("that crashes while loading leaves shut what it guarded", async () => {
    const guard = `api.on("before_tool_call", ({ toolName }) => ({ block: toolName === "twin" }));`;
    const crash = `await new Promise((done) => setTimeout(done, 200)); process.kill(process.pid, "SIGSEGV");`;
    home.plugin("guard", { register: guard + crash, openclaw: { permissions: [] } });
    await home.stop();
    await home.start();
    expect(await outcomeOf(home, "twin")).toContain("switched off after a fault");
    home.configure({ plugins: { entries: { guard: { enabled: false } } } });
    await expect.poll(() => outcomeOf(home, "twin")).toBe("harmless");
  });

  if (!isSandboxed)
    check("and a trusted one leave no detached program behind", async () => {
      const code = `return require("child_process").spawn("/bin/sleep", ["30"], { detached: true, stdio: "ignore" }).pid;`;
      const pids = [await attempt("trusted", code), await attempt("runner", code)];
      expect(pids.filter(isRunning)).toEqual(pids);
      await home.stop("SIGKILL");
      await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    });
});
