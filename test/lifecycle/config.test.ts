import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";

function homeWith(text) {
  const home = new Home();
  onTestFinished(() => home.dispose());
  writeFiles(home.stateDir, { "openclaw.json": text });
  return {
    home,
    config: (...args) => home.cli(["config", ...args]),
    saved: () => fs.readFileSync(home.configFile, "utf8"),
  };
}

test("setting a key changes only that value, and getting one hides secrets unless asked", async () => {
  const text =
    '// mine\n{\n  gateway: { port: 1, /* keep */ auth: { token: "${CHAT_TOKEN}", password: "hunter2" }, },\n}\n';
  const { home, config, saved } = homeWith(text);
  home.env.CHAT_TOKEN = "the-real-token";
  await config("set", "gateway.port", "2");
  expect(saved()).toBe(text.replace("port: 1", "port: 2"));
  expect(JSON.parse((await config("get", "gateway.auth")).stdout)).toEqual({
    token: "${CHAT_TOKEN}",
    password: "[redacted]",
  });
  expect((await config("get", "gateway.auth.token", "--reveal")).stdout).toBe("the-real-token\n");
});

test("commands that edit at once lose no change, and values keep their meaning", async () => {
  const { config, saved } = homeWith("{}");
  const values = {
    'meta["a.b"]': "+15551234",
    "meta.list[0]": "{ x: 1 }",
    "meta.id": "12345678901234567890",
    "meta.n": "-5",
    "gateway.auth.token": "1234",
  };
  await Promise.all(Object.entries(values).map(([key, value]) => config("set", key, value)));
  expect(JSON.parse(saved())).toEqual({
    meta: { "a.b": "+15551234", list: [{ x: 1 }], id: "12345678901234567890", n: -5 },
    gateway: { auth: { token: "1234" } },
  });
});

test("a file with several faults can be repaired a key at a time", async () => {
  const { home, config } = homeWith('{\n"gateway": { "port": "x",\n"bind": 1 } }');
  expect((await home.json(["config", "validate"])).errors).toEqual([
    expect.stringContaining(":2: gateway.port"),
    expect.stringContaining(":3: gateway.bind"),
  ]);
  expect((await config("set", "gateway.port", "1")).stderr).toContain("gateway.bind");
  await config("unset", "gateway.bind");
  expect((await config("validate")).code).toBe(0);
});

test("a misspelt key is pointed out", async () => {
  const { config } = homeWith("{}");
  expect((await config("set", "gateway.prot", "1")).stderr).toContain("Did you mean gateway.port?");
  await config("set", "plugins.entries.p.enable", "false");
  expect((await config("validate")).stdout).toContain("Did you mean plugins.entries.p.enabled?");
});

test("a plugin's settings are held to its schema, though another may still be missing", async () => {
  const { home, config } = homeWith("{}");
  const properties = { limit: { type: "number" }, key: { type: "string" } };
  home.plugin("p", {
    manifest: { configSchema: { type: "object", required: ["key"], additionalProperties: false, properties } },
  });
  const set = (key, value) => config("set", `plugins.entries.p.config.${key}`, value);
  expect(await set("limit", "10")).toMatchObject({ code: 0, stderr: expect.stringContaining('"key" is required') });
  expect(await set("key", "1234")).toMatchObject({ code: 0, stderr: "" });
  expect(await set("limit", "ten")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"limit" must be number'),
  });
  expect(await set("limt", "1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"limt" is not a known key'),
  });
});
