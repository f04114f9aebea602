import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startVendor } from "./vendor-server.ts";

const STORE = "agents/main/agent/auth-profiles.json";

let vendor;
let home;
const read = (file) => readFileSync(path.join(home.stateDir, file), "utf8");
const keyInUse = async () => {
  expect((await home.cli(["agent", "-m", "ping"])).output).toBe("pong\n");
  return vendor.last.headers.authorization;
};

beforeAll(async () => {
  vendor = await startVendor();
});
beforeEach(async () => {
  home = await Home.create();
  home.env.OPENAI_BASE_URL = vendor.url;
});
afterEach(() => home.dispose());
afterAll(() => vendor.close());

it("needs only a key in the environment, which a stored key and then the config outrank", async () => {
  home.env.OPENAI_API_KEY = "from-the-environment";
  expect(await keyInUse()).toBe("Bearer from-the-environment");
  await home.cli(["onboard", "--provider", "openai", "--key-stdin"], {
    input: 'export OPENAI_API_KEY="from-the-store"\r\n',
  });
  expect(await keyInUse()).toBe("Bearer from-the-store");
  home.configure({ models: { providers: { openai: { apiKey: "from-the-config" } } } });
  expect(await keyInUse()).toBe("Bearer from-the-config");
});

it("stores keys privately, sets a model only where there is none, and keeps comments", async () => {
  writeFiles(home.stateDir, { "openclaw.json": "{\n  // Mine.\n}\n" });
  await home.cli(["onboard", "--anthropic-api-key", "sk-ant-typed"]);
  const { output } = await home.cli(["onboard", "--openai-api-key", "sk-typed"]);
  expect(output).toContain("The default model is anthropic/");
  expect(read("openclaw.json")).toMatch(/\/\/ Mine\./);
  expect(read("openclaw.json") + output).not.toContain("typed");
  expect(statSync(path.join(home.stateDir, STORE)).mode & 0o777).toBe(0o600);
  expect(Object.keys(JSON.parse(read(STORE)).profiles)).toEqual(["anthropic:default", "openai:default"]);
});

it("takes its options from manifests, without running their plugins", async () => {
  const providerAuthChoices = [{ provider: "acme", choiceLabel: "Acme key", cliFlag: "--acme-key" }];
  home.plugin("acme", { source: 'throw new Error("it ran");', manifest: { providers: ["acme"], providerAuthChoices } });
  const { output } = await home.cli(["onboard", "--help"]);
  expect(output).toMatch(/--acme-key <key> +Acme key/);
  expect(output).not.toContain("it ran");
  expect((await home.cli(["onboard", "--acme-key", "k"])).output).toMatch(/"acme" cannot sign you in.*it ran/);
});

it.each([
  [[], /no key was given/],
  [["--openai-api-key", " "], /is empty/],
  [["--openai-api-key", "sk-one\nsk-two"], /one line/],
  [["--provider", "nobody"], /Use one of: .*openai/],
  [["--custom-base-url", "localhost"], /needs an address/],
])("refuses %j and stores nothing", async (args, words) => {
  expect(await home.cli(["onboard", ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
  expect(() => read(STORE)).toThrow("ENOENT");
});

it("leaves a damaged store as it is, and does not quote it", async () => {
  const damaged = '{"profiles": {"a": {"key": "sk-precious"';
  writeFiles(home.stateDir, { [STORE]: damaged });
  const { output } = await home.cli(["onboard", "--openai-api-key", "sk-new"]);
  expect(output).toContain("auth-profiles.json cannot be read");
  expect(output).not.toContain("precious");
  expect(read(STORE)).toBe(damaged);
});

it("adds a server of one's own", async () => {
  await home.cli([
    "onboard",
    "--custom-base-url",
    vendor.url,
    "--custom-model-id",
    "qwen3",
    "--custom-api-key",
    "own-key",
  ]);
  expect(await keyInUse()).toBe("Bearer own-key");
  expect(vendor.last.body.model).toBe("qwen3");
});

it("lists, sets and checks models", async () => {
  home.configure({ agents: { defaults: { model: "openai/gpt-4o" } } });
  expect(await home.cli(["models", "status", "--check"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("set OPENAI_API_KEY"),
  });
  expect((await home.json(["models", "list"])).count).toBe(0);
  home.env.OPENAI_API_KEY = "sk-from-env";
  expect((await home.cli(["models", "set", "openai/nope"])).code).toBe(1);
  await home.cli(["models", "set", "gpt-4o-mini"]);
  expect((await home.cli(["models", "list"])).stdout).toMatch(/openai\/gpt-4o-mini .*default/);
  const { code, stdout } = await home.cli(["models", "status", "--check"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("key from the variable OPENAI_API_KEY")]);
});

it("reaches a running gateway, from the command line or over its methods", async () => {
  const client = await (await home.start()).connect();
  expect((await client.call("models.providers")).choices).toContainEqual(
    expect.objectContaining({ provider: "openai" }),
  );
  await home.cli(["onboard", "--openai-api-key", "by-command"]);
  await home.say("ping");
  expect(vendor.last.headers.authorization).toBe("Bearer by-command");

  await client.call("models.auth.set", { provider: "openai", apiKey: "by-method" });
  await client.call("models.set", { model: "openai/gpt-4o" });
  await home.say("ping");
  expect(vendor.last).toMatchObject({ headers: { authorization: "Bearer by-method" }, body: { model: "gpt-4o" } });

  await home.cli(["models", "logout", "openai"]);
  await expect(home.say("ping")).rejects.toThrow("no key");
});
