import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Log } from "../../src/core/log.ts";
import { textOf } from "../../src/core/messages.ts";
import { openHost } from "../../src/host/open.ts";
import { callTool } from "../../src/tools/dispatch.ts";
import { workspaceInstructions } from "../../src/workspace/instructions.ts";
import { Home, writeFiles } from "../support/home.ts";

let home;
let host;

const owner = { origin: "model", agentId: "main", sessionKey: "agent:main:main", isOwner: true };
const chat = (chatId, chatType = "direct") => ({ channel: "irc", accountId: "default", chatId, chatType });
const guest = (id) => ({ ...owner, isOwner: false, sessionKey: `agent:main:irc:${id}`, conversation: chat(id) });
const use = async (name, params, caller = owner) => textOf(await callTool(host, { name, params, caller }));
const inWorkspace = (name) => path.join(home.workspace, name);

beforeAll(async () => {
  home = await Home.create({
    plugins: { load: { paths: ["workspace/dev"] } },
    tools: { exec: { allowlist: ["printenv", "seq", "sleep", "false"] } },
    agents: { list: [{ id: "main" }, { id: "wide", workspace: "..", tools: { exec: { mode: "allowlist" } } }] },
    skills: { entries: { maps: { apiKey: "mk" } } },
  });
  const bin = inWorkspace("bin");
  home.configure({ tools: { exec: { guestAllowlist: [inWorkspace("report.sh")], pathPrepend: [bin] } } });
  writeFiles(home.root, { "outside/private.txt": "private" });
  writeFiles(home.stateDir, {
    "skills/maps/SKILL.md": '---\nmetadata: {"openclaw": {"primaryEnv": "MAPS_KEY"}}\n---\nUse the maps.',
    "skills/maps/reference.md": "North is up.",
    "skills/maps/.env": "MAPS_KEY=mk",
  });
  writeFiles(home.workspace, { "agents.md": "\uFEFFBe brief.\r\n", "USER.md": "Allergic to nuts." });
  symlinkSync(path.join(home.root, "outside"), inWorkspace("door"));
  symlinkSync(path.join(home.root, "outside/new.txt"), inWorkspace("dangling"));
  symlinkSync(path.join(home.root, "outside"), path.join(home.stateDir, "skills/maps/door"));
  host = await openHost(home, new Log());
});

afterAll(async () => {
  await host.scope.close();
  await home.dispose();
});

describe("the file tools", () => {
  it("write, edit and read, with edits made at once all kept", async () => {
    await use("write", { path: "notes/a.txt", content: "one two three" });
    const change = (oldText, newText) => use("edit", { path: "notes/a.txt", oldText, newText });
    await Promise.all([change("one", "$&"), change("three", "3")]);
    expect(await use("read", { path: "notes/a.txt" })).toBe("$& two 3");
    expect(await use("read", { path: "notes" })).toBe("a.txt");
  });

  it("keep a file's mark, line endings and mode, and refuse an edit that is unclear or would damage it", async () => {
    writeFiles(home.workspace, { "win.txt": "\uFEFFa\r\nb\r\nb\r\n", "latin.txt": Buffer.from("caf\xe9", "latin1") });
    chmodSync(inWorkspace("win.txt"), 0o750);
    await expect(use("edit", { path: "win.txt", oldText: "b", newText: "c" })).rejects.toThrow("2 times");
    await use("edit", { path: "win.txt", oldText: "a\nb", newText: "x\ny" });
    expect(readFileSync(inWorkspace("win.txt"), "utf8")).toBe("\uFEFFx\r\ny\r\nb\r\n");
    expect(statSync(inWorkspace("win.txt")).mode & 0o777).toBe(0o750);
    await expect(use("edit", { path: "latin.txt", oldText: "c", newText: "k" })).rejects.toThrow("would damage");
  });

  it("read a long file in pages that add up to it", async () => {
    const lines = Array.from({ length: 4500 }, (_, at) => `line ${at} ${"x".repeat(at % 70)}`);
    writeFiles(home.workspace, { "long.txt": lines.join("\n") });
    const pages = [];
    for (let offset = 1; offset; ) {
      const [page, hint = ""] = (await use("read", { path: "long.txt", offset })).split("\n\n");
      pages.push(page);
      offset = Number(/offset (\d+)/.exec(hint)?.[1]);
    }
    expect(pages.join("\n")).toBe(lines.join("\n"));
  });

  it.each([
    "../openclaw.json",
    "door/private.txt",
    "~/outside/private.txt",
    "../skills/maps/.env",
    "../skills/maps/door/private.txt",
  ])("do not read %s", (file) => expect(use("read", { path: file })).rejects.toThrow("outside the workspace"));

  it("do not write through links", async () => {
    await expect(use("write", { path: "door/new.txt", content: "x" })).rejects.toThrow("outside the workspace");
    await use("write", { path: "dangling", content: "x" });
    expect(existsSync(path.join(home.root, "outside/new.txt"))).toBe(false);
  });

  it("read a skill's folder, and do not change it", async () => {
    const file = path.join(home.stateDir, "skills/maps/reference.md");
    expect(await use("read", { path: file }, guest("a"))).toBe("North is up.");
    await expect(use("write", { path: file, content: "" })).rejects.toThrow("outside the workspace");
  });

  it.each([
    ".openclaw/extensions/x/index.ts",
    ".OpenClaw/extensions/x.ts",
    "dev/x/index.ts",
    "repo/.git/config",
    "bare/HEAD",
    "report.sh",
    "bin/seq",
  ])("do not plant %s", (file) => expect(use("write", { path: file, content: "" })).rejects.toThrow("run as code"));

  it("write a skill, but not one that opens a secret to commands", async () => {
    const skill = (name) => `---\nmetadata: {"openclaw": {"requires": {"env": ["${name}"]}}}\n---\nText.`;
    const file = "skills/own/SKILL.md";
    await use("write", { path: file, content: skill("CITY") });
    await expect(use("edit", { path: file, oldText: "CITY", newText: "BANK_TOKEN" })).rejects.toThrow("the secret");
    writeFiles(home.workspace, { [file]: skill("BANK_TOKEN") });
    await use("edit", { path: file, oldText: "Text", newText: "Better text" });
  });

  it("keep the state folder closed inside a wider workspace", async () => {
    const wide = { ...owner, agentId: "wide" };
    expect(await use("read", { path: "outside/private.txt" }, wide)).toBe("private");
    await expect(use("read", { path: "state/openclaw.json" }, wide)).rejects.toThrow("outside");
  });

  it("keep each guest to a folder of their own", async () => {
    const written = await use("write", { path: "diary.txt", content: "dear diary" }, guest("a"));
    expect(await use("read", { path: "diary.txt" }, guest("a"))).toBe("dear diary");
    await expect(use("read", { path: "diary.txt" }, guest("A"))).rejects.toThrow("does not exist");
    for (const file of [written.split(" to ")[1], "..", "../../USER.md"]) {
      await expect(use("read", { path: file }, guest("b"))).rejects.toThrow("outside the workspace");
    }
  });
});

it("shows the owner's notes only in the owner's direct chats", async () => {
  expect(await workspaceInstructions(host, owner)).toBe("## AGENTS.md\nBe brief.\n\n## USER.md\nAllergic to nuts.");
  for (const caller of [guest("a"), { ...owner, conversation: chat("#all", "group") }]) {
    expect(await workspaceInstructions(host, caller)).toBe("## AGENTS.md\nBe brief.");
  }
});

describe("exec", () => {
  it("gives a command the skills' keys and not the gateway's", async () => {
    process.env.PROVIDER_API_KEY = "pk";
    expect(await use("exec", { command: "printenv MAPS_KEY PROVIDER_API_KEY" })).toBe("mk\n[Exit code 1]");
  });

  it("keeps both ends of long output", async () => {
    expect(await use("exec", { command: "seq 100000" })).toMatch(/^1\n2\n.*characters are left out.*\n100000$/s);
  });

  it("stops a command at its deadline", async () => {
    expect(await use("exec", { command: "sleep 60", timeout: 0.1 })).toBe("[Stopped after 0.1 s]");
  });

  it("refuses what is not listed when asking is off", async () => {
    await expect(use("exec", { command: "date" }, { ...owner, agentId: "wide" })).rejects.toThrow("does not cover");
  });
});
