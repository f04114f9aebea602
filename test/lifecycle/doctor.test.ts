import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";

test("the doctor names what keeps each plugin, tool and hook from working, and repairs what is safe", async () => {
  const home = await Home.create();
  onTestFinished(() => home.dispose());
  home.plugin("thrower", { register: 'throw new Error("no luck");' });
  home.plugin("hidden", { register: toolSource("shy", "", { optional: true }) });
  home.plugin("deaf", { register: 'api.on("agent_end", () => {});' });
  home.plugin("needy", { manifest: { configSchema: { type: "object", required: ["key"] } } });
  home.plugin("healthy", { register: toolSource("fine", "") });
  const entries = { deaf: { hooks: { allowConversationAccess: false } }, absent: { config: { kept: true } } };
  home.configure({ plugins: { entries, load: { paths: [path.join(home.root, "gone")] } } });
  fs.chmodSync(home.stateDir, 0o755);
  fs.chmodSync(home.configFile, 0o644);

  const { ok, findings } = await home.json(["plugins", "doctor"]);
  const about = (id) => JSON.stringify(findings.filter(({ plugin }) => plugin === id));
  expect(ok).toBe(false);
  expect(about("thrower")).toContain("no luck");
  expect(about("hidden")).toMatch(/shy.*allow/i);
  expect(about("deaf")).toMatch(/agent_end.*allowConversationAccess/);
  expect(about("needy")).toContain("config set plugins.entries.needy.config.key");
  expect(about("absent")).toContain("not installed");
  expect(about("healthy")).toBe("[]");

  expect((await home.json(["doctor", "--fix"])).repaired).toHaveLength(2);
  expect(JSON.parse(fs.readFileSync(home.configFile, "utf8")).plugins).toEqual({ entries, load: { paths: [] } });
  expect(fs.statSync(home.configFile).mode & 0o777).toBe(0o600);
});

test("doctor names what is registered under a taken name, and an allowed tool that does not exist", async () => {
  const home = await Home.create({ tools: { alsoAllow: ["wether"] } });
  onTestFinished(() => home.dispose());
  const register = `
    api.registerCommand({ name: "same", handler: () => "" });
    api.registerGatewayMethod("same.method", () => 1);
    api.registerHttpRoute({ path: "/same", handler() {} });
    api.registerCli(() => {}, { commands: ["logs"] });`;
  for (const id of ["first", "second"]) home.plugin(id, { register });
  const said = async () => (await home.cli(["doctor"])).stdout;
  const before = await said();
  for (const part of ["command /same", "method same.method", "serves /same", '"wether"']) {
    expect(before).toContain(part);
  }
  expect((await home.cli(["plugins", "inspect", "first", "--runtime"])).stdout).toContain("logs (never runs");
  await home.start();
  await home.cli(["plugins", "disable", "first"]);
  expect(await said()).not.toContain("same");
});
