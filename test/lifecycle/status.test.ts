import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

const SCHEMAS = {
  sound: { type: "object", properties: { a: { $ref: "#/$defs/a" }, type: { enum: [1] } }, $defs: { a: true } },
  lost: { type: "object", properties: { a: { $ref: "#/$defs/gone" } } },
  mistyped: { type: "object", properties: { a: { type: "array", items: { type: "int" } } } },
  unmatched: { type: "object", properties: { a: { pattern: "(" } } },
};

let home;
let model;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    logging: { redactPatterns: ["acct-\\d+", "/X[0-9]/"] },
    plugins: { entries: { talker: { config: { password: "sesame", apiKey: "k3y!", token: "none" } } } },
  });
  const tools = Object.entries(SCHEMAS).map(
    ([name, parameters]) => `api.registerTool({ ...${JSON.stringify({ name, parameters })}, execute: () => "ran" });`,
  );
  home.plugin("schemas", { register: tools.join("\n") });
  home.plugin("talker", { register: toolSource("talk", 'api.logger.warn("said:", params.text); return "ok";') });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

test("status names a broken schema before its tool is called", async () => {
  const { plugins } = await home.json(["gateway", "status"]);
  expect(plugins.find(({ id }) => id === "schemas").warnings).toEqual([
    expect.stringContaining('"lost" is broken: at properties.a, the $ref "#/$defs/gone" leads nowhere'),
    expect.stringContaining('"mistyped" is broken: at properties.a.items, "int" is not a type'),
    expect.stringContaining('"unmatched" is broken: at properties.a, the pattern ( is not'),
  ]);
});

test("the log loses short secrets and what the operator's patterns match, and keeps other words", async () => {
  await home.invoke("talk", { text: "sesame, sesameseed, key=k3y! none ACCT-42 X1 x1" });
  await expect
    .poll(() => home.log)
    .toContain("said: [redacted], sesameseed, key=[redacted] none [redacted] [redacted] x1");
  expect((await home.cli(["config", "set", "logging.redactPatterns", '["("]'])).stderr).toContain("regular expression");
});

test("commands go on with the gateway's last good config while the file is broken", async () => {
  const good = readFileSync(home.configFile, "utf8");
  writeFileSync(home.configFile, "{ gateway: ");
  const list = await home.cli(["plugins", "list"]);
  const answer = await home.cli(["agent", "--message", "hello"]);
  writeFileSync(home.configFile, good);
  expect(list).toMatchObject({ code: 0, stdout: expect.stringContaining("talker") });
  expect(list.stderr).toContain("last good config");
  expect(answer).toMatchObject({ code: 0, stdout: expect.stringContaining("hello") });
});
