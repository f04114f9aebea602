import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as v from "valibot";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Log } from "../core/log.ts";
import { LiveConfig } from "./live-config.ts";
import { unresolvedReference } from "./read.ts";
import { redactSecrets } from "./redact.ts";
import { setting, textList } from "./setting.ts";

const SETTINGS = [
  setting("gateway.port", v.optional(v.number())),
  setting("gateway.auth.token", v.optional(v.string())),
  setting("plugins.allow", textList),
  setting("channels.*.enabled", v.optional(v.boolean())),
];

function open(text, files = {}) {
  const stateDir = fs.mkdtempSync(path.join(os.tmpdir(), "config-"));
  onTestFinished(() => fs.rmSync(stateDir, { recursive: true }));
  const paths = { stateDir, configFile: path.join(stateDir, "openclaw.json") };
  if (text !== undefined) fs.writeFileSync(paths.configFile, typeof text === "function" ? text(stateDir) : text);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(stateDir, name), content);
  const log = new Log();
  const logged = [];
  log.addSink(({ message }) => logged.push(message));
  return {
    config: new LiveConfig(paths, SETTINGS, log),
    log,
    logged,
    paths,
    text: () => fs.readFileSync(paths.configFile, "utf8"),
  };
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["a byte order mark", '\uFEFF{"gateway": {"port": 1}}'],
  ["comments, CRLF and trailing commas", "// top\r\n{ gateway: { /* here */ port: 1, },\r\n}\r\n"],
  ["UTF-16", Buffer.from('\uFEFF{"gateway": {"port": 1}}', "utf16le")],
])("a file with %s reads like a clean one, and can be edited", async (_, text) => {
  const { config } = open(text);
  expect(config.current).toEqual({ gateway: { port: 1 } });
  await config.edit([{ path: ["gateway", "port"], value: 2 }]);
  expect(config.current).toEqual({ gateway: { port: 2 } });
});

test.each([undefined, "", "// nothing yet"])("%j is an empty config", async (text) => {
  const { config } = open(text);
  await config.edit([{ path: ["gateway", "port"], value: 2 }]);
  expect(config.current).toEqual({ gateway: { port: 2 } });
});

test("an error gives the file, the line, the key and what was expected", () => {
  expect(() => open("{\n gateway: {\n  port: 'x' } }")).toThrow(/openclaw\.json:3: gateway\.port must be number/);
  expect(() => open("{\n a: 1\n b: 2 }")).toThrow(/openclaw\.json:3:2/);
  expect(() => open("{ channels: { irc: { enabled: 1 } } }")).toThrow("channels.irc.enabled must be boolean");
});

test("an invalid edit is refused, and an invalid file leaves the last good config", async () => {
  const { config, paths, text } = open("{ gateway: { port: 1 } }");
  await expect(config.edit([{ path: ["gateway", "port"], value: "x" }])).rejects.toThrow("Nothing was changed");
  expect(text()).toBe("{ gateway: { port: 1 } }");
  fs.writeFileSync(paths.configFile, "{ gateway:");
  expect(() => config.refresh()).toThrow("openclaw.json:1");
  fs.writeFileSync(paths.configFile, "");
  expect(() => config.refresh()).toThrow("empty or gone");
  expect(config.current.gateway.port).toBe(1);
});

test("references are filled in from the process, then .env, then the env section", () => {
  vi.stubEnv("FIRST", "process");
  const text =
    "{ env: { SECOND: 'env', vars: { THIRD: 'env' } }, a: '${FIRST} ${SECOND} ${THIRD} $${FIRST} ${lower}' }";
  const { config } = open(text, { ".env": "\uFEFFFIRST=file\r\nSECOND=file\r\n" });
  expect(config.current.a).toBe("process file env ${FIRST} ${lower}");
  expect(process.env.THIRD).toBe("env");
});

test("an unset variable switches off only the channel that needs it", () => {
  const { config, logged } = open("{ channels: { a: { token: '${UNSET_TOKEN}' }, b: {} } }");
  expect([config.current.channels.a.enabled, config.current.channels.b.enabled]).toEqual([false, undefined]);
  expect(unresolvedReference(config.current, ["channels", "a"])).toContain("UNSET_TOKEN");
  expect(logged.join()).toContain("channels.a is off");
  expect(() => open("{ gateway: { auth: { token: '${UNSET_TOKEN}' } } }")).toThrow(
    "gateway.auth.token needs UNSET_TOKEN",
  );
});

test("the value of a reference is never written, even when it moves, nor logged", async () => {
  vi.stubEnv("CHAT_TOKEN", "very-secret-value");
  const { config, text, log } = open("{ channels: { a: { token: '${CHAT_TOKEN}' /* mine */ } } }");
  const next = structuredClone(config.current);
  next.channels.a.name = "A";
  next.channels.b = next.channels.a;
  await config.replace(next);
  expect(text()).not.toContain("very-secret-value");
  expect(text()).toContain("/* mine */");
  expect(config.current.channels.b.token).toBe("very-secret-value");
  expect(log.redact("it is very-secret-value")).toBe("it is [redacted]");
});

test("a redacted copy can be edited and saved without losing its secrets", async () => {
  const { config } = open("{ channels: { a: { botToken: 'very-secret-value', url: 'postgres://me:hunter2@db/x' } } }");
  const shown = redactSecrets(config.current);
  expect(JSON.stringify(shown)).not.toMatch(/very-secret|hunter2/);
  shown.channels.a.name = "A";
  await config.replace(shown);
  expect(config.current.channels.a).toEqual({
    botToken: "very-secret-value",
    url: "postgres://me:hunter2@db/x",
    name: "A",
  });
});

test.each(["me:hun@ter2@db/x", "me:hun/ter2@db/x", "me@site:hun ter2@db/x", "db/x?ssl=true&password=hunter2"])(
  "a redacted copy shows no part of the password in postgres://%s",
  (rest) => expect(redactSecrets({ url: `postgres://${rest}` }).url).not.toMatch(/hun|ter2/),
);

test("secret references come from the environment, a file or a program", () => {
  vi.stubEnv("FROM_ENV", "one");
  const ref = (source, provider, id) => ({ source, provider, id });
  const text = (dir) =>
    JSON.stringify({
      secrets: {
        providers: {
          disk: { source: "file", path: `${dir}/keys.json` },
          vault: { source: "exec", command: process.execPath, args: ["-p", `'{"values":{"k":"three"}}'`] },
        },
      },
      keys: [ref("env", "default", "FROM_ENV"), ref("file", "disk", "/a~1b/c"), ref("exec", "vault", "k")],
    });
  expect(open(text, { "keys.json": '{"a/b": {"c": "two"}}' }).config.current.keys).toEqual(["one", "two", "three"]);
});

test("included files are merged, and an edit that they would undo is refused", async () => {
  const { config } = open("{ gateway: { $include: './g.json5', bind: 'lan' } }", { "g.json5": "{ port: 1 }" });
  expect(config.current.gateway).toEqual({ port: 1, bind: "lan" });
  await config.edit([{ path: ["gateway", "port"], value: 2 }]);
  await expect(config.edit([{ path: ["gateway", "port"], value: undefined }])).rejects.toThrow("includes");
  expect(() => open("{ $include: './openclaw.json' }")).toThrow("circle");
});

test("listeners hear of a change once, and not of a new comment", async () => {
  const { config, paths, text } = open("{ gateway: { port: 1 } }");
  const heard = [];
  config.onChange((next, previous) => heard.push([previous.gateway.port, next.gateway.port]));
  await config.edit([{ path: ["gateway", "port"], value: 2 }]);
  fs.writeFileSync(paths.configFile, `// hello\n${text()}`);
  expect(config.refresh()).toBe(false);
  expect(heard).toEqual([[1, 2]]);
});
