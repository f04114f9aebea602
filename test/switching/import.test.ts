import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { newerFolder, olderFolder, snapshot } from "./folders.ts";

let home, model, keyInUse;

beforeAll(async () => {
  model = await startModel();
  model.server.on("request", ({ headers }) => {
    keyInUse = headers.authorization;
  });
});
beforeEach(async () => {
  home = await Home.create();
  rmSync(home.stateDir, { recursive: true });
});
afterEach(() => home.dispose());
afterAll(() => model.close());

const ENDED = 'other conversations of agent "main"';

/** What the model is shown of the main session when it goes on. */
async function history() {
  await home.cli(["agent", "--message", "go on"]);
  return model.requests
    .at(-1)
    .messages.slice(1, -1)
    .map(({ content }) => content);
}

const read = (name) => readFileSync(path.join(home.stateDir, name), "utf8");
const names = (items) => items.map(({ name }) => name);
const paired = async () => (await home.cli(["pairing", "list", "--approved"])).stdout;

it("imports a folder of files, and works without it", async () => {
  const dir = olderFolder(home, model);
  const before = snapshot(dir);
  const dry = await home.json(["import", "--dry-run"]);
  expect(existsSync(home.stateDir)).toBe(false);
  const report = await home.json(["import"]);
  expect(report).toMatchObject({ carried: dry.carried, left: dry.left, errors: [] });
  expect(names(report.left).sort()).toEqual([
    "agent:main:gone",
    "browser",
    "cron",
    "discord",
    "lines of agent:main:main (1)",
    'mock:default of agent "work"',
    ENDED,
    "requests that wait (1)",
    "~/**/rg",
  ]);
  expect(JSON.stringify(report)).not.toContain("key-of");
  expect(snapshot(dir)).toEqual(before);

  expect(Object.values(snapshot(home.stateDir)).filter((text) => /\.openclaw\//.test(text))).toEqual([]);
  expect(read("openclaw.json")).toMatch(/My assistant\.\r\n.*"\$\{MY_TOKEN\}".*from \.env.*~\/\.openclaw-other/s);
  expect(read("parts/agents.json5")).toContain("/* both */");
  expect(read("workspace/MEMORY.md")).toBe("The backup script is ~/state/workspace/backup.sh.");
  expect(read("greeter-data/seen.json")).toBe('["ann"]');
  expect(statSync(home.stateDir).mode & 0o077).toBe(0);
  expect(await home.json(["config", "get", "agents.list[1].tools.exec.allowlist"])).toEqual(["/usr/bin/uptime"]);

  renameSync(dir, `${dir}-gone`);
  await home.start();
  expect(await home.toolText("greeter")).toBe("hello");
  expect(await home.say("hi")).toBe("you said: hi");
  expect(keyInUse).toBe("Bearer key-of-main");
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/Cooks\..*Tidies\.|Tidies\..*Cooks\./);
  expect(names(report.carried)).toContain("agent:main:irc:group:#Tea (1)");
  expect(await history()).toEqual([
    expect.stringContaining("They like tea."),
    "still in view",
    "Noted.",
    "after a crash",
  ]);
  expect(await paired()).toMatch(/telegram +default +- +42/);
  expect(await paired()).toMatch(/nextcloud-talk +at-home +- +ann/);
});

it("imports a folder with a database that was made elsewhere, and works without it", async () => {
  const { dir, db } = newerFolder(home, model);
  const before = snapshot(dir);
  const report = await home.json(["import", dir]);
  expect(snapshot(dir)).toEqual(before);
  db.close();
  expect(report.errors).toEqual([]);
  expect(names(report.left)).toEqual([
    "plugins.entries.anthropic.config.sessionCatalog",
    "codex",
    "the owner *",
    ENDED,
    "scheduled jobs (1)",
  ]);
  expect(JSON.parse(read("openclaw.json"))).toMatchObject({
    approvals: { approvers: ["telegram:42"] },
    agents: { entries: { main: { workspace: home.workspace }, work: { tools: { exec: { security: "deny" } } } } },
  });
  expect(Object.keys(snapshot(home.stateDir)).filter((file) => /openclaw(\.sqlite.*)?$/.test(file))).toEqual([]);

  rmSync(dir, { recursive: true });
  await home.start();
  expect(home.log).not.toContain("warn");
  expect(await home.toolText("counter")).toBe("count 7");
  expect(await home.say("hi")).toBe("you said: hi");
  expect(keyInUse).toBe("Bearer shared-key");
  expect(await history()).toEqual(["packed"]);
  expect(await paired()).toMatch(/telegram +second +- +42/);
  expect((await home.cli(["import", olderFolder(home, model), "--force"])).stderr).toContain("A gateway is running");
});

it("moves a key that is a reference into the config, and says when it has no value", async () => {
  const keyRef = { source: "env", provider: "default", id: "MY_KEY" };
  writeFiles(path.join(home.root, ".openclaw"), {
    "openclaw.json": {},
    "agents/main/agent/auth-profiles.json": {
      profiles: { "openai:a": { type: "api_key", provider: "openai", keyRef } },
    },
  });
  expect((await home.cli(["import"])).stdout).toContain("MY_KEY is not set");
  expect(JSON.parse(read("openclaw.json")).models.providers.openai.apiKey).toEqual(keyRef);
});

it("keeps what the state folder holds", async () => {
  olderFolder(home, model);
  writeFiles(home.stateDir, { "openclaw.json": "{ /* mine */ }" });
  expect(await home.cli(["import"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  expect(readdirSync(home.stateDir)).toEqual(["openclaw.json"]);
  expect((await home.cli(["import", "--force"])).code).toBe(0);
  const aside = readdirSync(home.stateDir).find((name) => name.startsWith("before-import-"));
  expect(read(`${aside}/openclaw.json`)).toBe("{ /* mine */ }");
});

it("refuses what it cannot import, and writes nothing", async () => {
  expect((await home.cli(["import"])).stderr).toContain("does not exist");
  const dir = olderFolder(home, model);
  writeFiles(dir, { "state/openclaw.sqlite": "Not a database, though long enough to have the header of one." });
  const before = snapshot(dir);
  const errorWith = async (env) => (await home.cli(["import", "--force"], { env })).stderr;
  expect(await errorWith({ OPENCLAW_STATE_DIR: dir })).toContain("overlaps");
  expect(await errorWith({ OPENCLAW_CONFIG_PATH: path.join(dir, "openclaw.json") })).toContain("Unset OPENCLAW_CONFIG");
  expect(await errorWith({})).toContain("openclaw.sqlite cannot be read");
  expect(snapshot(dir)).toEqual(before);
  expect(existsSync(home.stateDir)).toBe(false);
});
