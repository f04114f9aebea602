import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { CLI, Home, toolSource, writeFiles } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";

let home;
let model;

const skill = (front, body = "Do it.") => `---\n${front}\n---\n${body}\n`;
const bundle = (id, files) => writeFiles(path.join(home.stateDir, "extensions", id), files);
const journal = () => readFileSync(path.join(home.root, "journal"), "utf8");
const startedPids = () => [...journal().matchAll(/start (\d+) (\d+)/g)].flatMap(([, ...pids]) => pids.map(Number));

/** A process that nobody has reaped yet still has an id. */
function isRunning(pid) {
  return new Promise((resolve) =>
    execFile("ps", ["-o", "stat=", "-p", pid], (_, stat) => resolve(/^\s*[^Z\s]/.test(stat))),
  );
}

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    hooks: { internal: { enabled: true } },
    tools: { deny: ["hidden"] },
    plugins: { slots: { memory: "none" } },
    models: { retry: { minDelayMs: 1 } },
  });
  const mail = bundle("mail", {
    ".claude-plugin/plugin.json": { name: "mail" },
    "skills/sort/SKILL.md":
      `\uFEFF${skill("description: Sorts mail. Note: newest first", "See ${CLAUDE_PLUGIN_ROOT}.")}`.replaceAll(
        "\n",
        "\r\n",
      ),
    "skills/gated/SKILL.md": skill(`metadata: '{"openclaw": {"requires": {"bins": ["not-installed"]}}}'`),
    "commands/reply.md": skill("disable-model-invocation: true", "Reply to $1 about $2 for $5.00."),
    "commands/old/lost.md": "Lost.",
    "agents/reviewer.md": "Never run.",
    "hooks/hooks.json": {},
    "settings.json": { retry: { maxRetries: 1 }, shellPath: "/bin/false" },
    "server.mjs": readFileSync("test/fixtures/mcp-server.mjs"),
    "run.sh": `"${process.execPath}" server.mjs; exit`,
    ".mcp.json": {
      box: {
        command: "sh",
        args: ["${CLAUDE_PLUGIN_ROOT}/run.sh"],
        env: { JOURNAL: "${HOME}/journal", MODE: "${UNSET:-calm}" },
      },
      absent: { command: "not-installed-launcher" },
      keyed: { command: "sh", env: { KEY: "${MAIL_KEY}" } },
    },
  });
  writeFiles(home.root, { "elsewhere/SKILL.md": "Outside." });
  symlinkSync(path.join(home.root, "elsewhere"), path.join(mail, "skills/linked"));
  bundle("codex", {
    ".codex-plugin/plugin.json": { name: "codex", skills: "./packs/" },
    "packs/group/SKILL.md": skill("disable-model-invocation: true"),
    "packs/group/sort/SKILL.md": skill("name: sort"),
    "hooks/hello/HOOK.md": skill('metadata: {"openclaw": {"events": ["gateway:startup"]}}'),
    "hooks/hello/handler.ts": "export default (event: { action: string }) => console.log(`pack saw ${event.action}`);",
  });
  bundle("cursor", {
    ".cursor-plugin/plugin.json": { name: "cursor" },
    ".mcp.json": "{ broken",
    ".cursor/commands/explain.md": "# Explain the diff",
    "mcp.json": { mcpServers: { off: { command: "sh", disabled: true } } },
  });
  bundle("leaver", { ".claude-plugin/plugin.json": { name: "leaver", skills: "../mail/skills" } });
  home.plugin("native", {
    manifest: { skills: ["skills"] },
    files: { "skills/shout/SKILL.md": skill("command-dispatch: tool\ncommand-tool: shout") },
    register: `process.stdout.write("noise\\n");
      ${toolSource("shout", "return params.command.toUpperCase();")}
      ${toolSource("whose", "return String(process.pid);")}
      ${toolSource("hidden", "return 1;")}
      api.on("before_tool_call", ({ toolName }) => ({ block: toolName === "box__guarded", blockReason: "Not today." }));`,
  });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("bundles", () => {
  it("are told apart, and refused when a path leaves them", async () => {
    const plugins = Object.fromEntries((await home.json(["plugins", "list"])).plugins.map((each) => [each.id, each]));
    expect(["mail", "codex", "cursor"].map((id) => plugins[id].bundleFormat)).toEqual(["claude", "codex", "cursor"]);
    expect(plugins.leaver).toMatchObject({ status: "error", error: expect.stringContaining("leaves the bundle") });
  });

  it("say all that they hold and do not run", async () => {
    const { stdout } = await home.cli(["plugins", "inspect", "mail"]);
    for (const part of ["agents:", "hooks/hooks.json", "commands/old/lost.md", "shellPath", "MAIL_KEY"])
      expect(stdout).toContain(part);
  });

  it("report a file that cannot be read", () => expect(home.log).toMatch(/cursor.*\.mcp\.json is not used/));

  it("run their hook packs", () => expect.poll(() => home.log).toContain("pack saw startup"));

  it("give defaults beneath the user's settings", async () => {
    const before = model.requests.length;
    model.script = () => ({ status: 503 });
    onTestFinished(() => (model.script = undefined));
    await expect(home.say("hello")).rejects.toThrow();
    expect(model.requests.length - before).toBe(2);
  });
});

describe("skills", () => {
  it("are listed briefly, unless gated, and loaded on demand", async () => {
    expect(await home.say('use skill {"name":"mail:sort"}')).toContain(`See ${home.stateDir}/extensions/mail.`);
    const listed = textIn(model.requests.at(-1).messages[0]).match(/^- .*/gm);
    expect(listed).toEqual([
      "- sort: Do it.",
      "- explain: Explain the diff",
      "- mail:sort: Sorts mail. Note: newest first",
      "- shout: Do it.",
    ]);
  });

  it("say why they are off", async () => {
    const { skills } = await home.json(["skills", "list"]);
    expect(skills.filter(({ eligible }) => !eligible).map(({ whyOff }) => whyOff)).toEqual([
      "It needs the program not-installed.",
      expect.stringContaining("link that leaves"),
    ]);
  });

  it("are slash commands with arguments", async () => {
    expect(await home.say('/reply sales "the $1 offer"')).toContain("Reply to sales about the $1 offer for $5.00.");
    expect(await home.say("/skill shout quiet")).toBe("QUIET");
    expect(await home.say("/gated")).toBe("you said: /gated");
  });

  it("are replaced by the workspace's, as soon as those are written", async () => {
    await home.toolText("write", { path: "skills/explain/SKILL.md", content: "In my own way." });
    expect(await home.say("/explain this")).toMatch(/In my own way\.\s+Arguments: this/);
  });
});

async function connectClient() {
  const client = new Client({ name: "test", version: "1" });
  const env = { ...home.env };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", "serve"], env, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  return client;
}

describe("MCP", () => {
  it("lists a bundle's broken file beside the servers of its sound one", async () => {
    const { servers } = await home.json(["mcp", "list"]);
    expect(servers.filter(({ plugin }) => plugin === "cursor")).toMatchObject([
      { name: "off", enabled: false },
      { name: ".mcp.json", error: expect.stringMatching(/is not used: .*\.mcp\.json:1:/) },
    ]);
  });

  it("fills in a server's variables", async () => {
    expect(await home.say('use box__read-env {"name":"MODE"}')).toBe("tool said: calm");
  });

  it("keeps a blocked call from the server", async () => {
    expect(await home.say("use box__guarded {}")).toContain("Not today.");
    expect(journal()).not.toContain("guarded");
  });

  it("names a missing program in the log and the doctor", async () => {
    expect(home.log).toMatch(/mail.*"absent".*"not-installed-launcher"/);
    expect((await home.cli(["doctor"])).output).toMatch(/mail.*"absent".*"not-installed-launcher"/s);
  });

  it("follows mcp.servers while the gateway runs", async () => {
    const own = { command: process.execPath, args: [path.resolve("test/fixtures/mcp-server.mjs")] };
    home.configure({ mcp: { servers: { own } } });
    await expect.poll(async () => (await home.invoke("own__pid")).status).toBe(200);
    const pid = await home.toolText("own__pid");
    home.configure({ mcp: { servers: { own: { enabled: false } } } });
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  it("shares one server between conversations, and leaves none behind after a reload or a kill", async () => {
    const answers = await Promise.all(
      Array.from({ length: 10 }, (_, at) => home.say("use box__pid {}", { user: `u${at}` })),
    );
    expect(new Set(answers).size).toBe(1);
    const running = async () => (await Promise.all(startedPids().map(isRunning))).filter(Boolean).length;
    expect((await home.cli(["plugins", "reload", "mail"])).code).toBe(0);
    expect(await home.say("use box__pid {}")).not.toBe(answers[0]);
    await expect.poll(running).toBe(2);
    await home.stop("SIGKILL");
    await expect.poll(running).toBe(0);
  });

  it("serves the plugins' tools under policy, by itself and then through a gateway", async () => {
    const client = await connectClient();
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names.filter((name) => !name.startsWith("box__"))).toEqual(["shout", "whose"]);
    const call = (name, args = {}) => client.callTool({ name, arguments: args });
    expect((await call("shout", { command: "hi" })).content).toEqual([{ type: "text", text: "HI" }]);
    expect(await call("box__guarded")).toMatchObject({ isError: true, content: [{ text: "Not today." }] });
    for (const name of ["hidden", "exec"]) await expect(call(name)).rejects.toThrow("There is no tool");
    await home.start();
    expect((await call("whose")).content[0].text).toBe(await home.toolText("whose"));
  });
});
