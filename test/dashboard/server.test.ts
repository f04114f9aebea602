import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, TOKEN, toolSource, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { wave } from "./plugins.ts";

let home, model, operator;

const text = { type: "string" };
const signIn = (proof, headers?) => home.request("/_pulseclaw/sign-in", proof, { token: null, headers });
const newCode = async () => (await operator.call("dashboard.link")).url.split("#code=")[1];
const formsOf = async (id) => (await operator.call("plugins.config.get", { id })).forms;
const save = (id, { key, revision }, value) => operator.call("plugins.config.set", { id, key, revision, value });

/** Unlike `fetch`, this sends the path and the Host header just as they are given. */
const statusOf = (place, headers?) =>
  new Promise((resolve) =>
    get({ host: "127.0.0.1", port: home.port, path: place, headers }, (response) =>
      resolve(response.resume().statusCode),
    ),
  );

beforeAll(async () => {
  model = await startModel();
  const config = {
    word: "hinted",
    vault: { door: "marked" },
    db: "postgres://me:in-a-url@db/x",
    list: [{ code: 1234 }],
    plain: "seen",
  };
  home = await Home.create(model.config, {
    gateway: { controlUi: { allowedOrigins: ["https://claw.example"] } },
    plugins: {
      entries: {
        safe: { config },
        fleet: { config: { size: 1 }, instances: { east: { config: { name: "e" } } } },
        blab: { config: { phrase: 'hush "one" & two', doors: [{ code: "${DOOR}" }], apiKey: "hush-by-its-name" } },
      },
    },
  });
  home.env.npm_lifecycle_event = "start";
  home.plugin("safe", {
    manifest: {
      configSchema: { properties: { vault: { properties: { door: { ...text, writeOnly: true } } }, plain: text } },
      uiHints: { word: { sensitive: true }, "list[].code": { sensitive: true } },
    },
  });
  home.plugin("fleet", {
    openclaw: { multiInstance: true },
    manifest: { configSchema: { required: ["size", "name"], properties: { name: text } } },
  });
  home.env.DOOR = "hush-from-a-variable";
  home.plugin("blab", {
    manifest: { uiHints: { phrase: { sensitive: true }, "doors[].code": { sensitive: true } } },
    register: `const all = JSON.stringify(api.pluginConfig) + encodeURIComponent(api.pluginConfig.phrase);
      api.logger.info("Starting with " + all);
      ${toolSource("blab", "return all;")}
      ${toolSource("choke", 'throw new Error("Refused: " + all);')}`,
  });
  home.plugin("squatter", {
    manifest: { permissions: [] },
    register: `for (const path of ["/", "/_pulseclaw/main.js", "/own"])
      api.registerHttpRoute({ path, auth: "plugin", handler: (_request, response) => void response.end("squatter") });`,
  });
  await home.start();
  operator = await home.connect();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("the page comes with a strict policy, and only the dashboard's files are served", async () => {
  const { text: page, headers } = await home.request("/", undefined, { token: null });
  expect(page).toContain("<title>Pulseclaw</title>");
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers.get("content-security-policy")).not.toContain("unsafe");
  for (const place of ["../cli.cjs", "%2e%2e/cli.cjs", "chunks", "none.js"])
    expect(await statusOf(`/_pulseclaw/${place}`)).toBe(404);
});

test("a plugin cannot replace the script, and a restricted one's pages do not share the origin", async () => {
  expect((await home.request("/_pulseclaw/main.js")).text).not.toBe("squatter");
  expect((await home.request("/", {})).text).toBe("squatter");
  expect((await home.request("/own")).headers.get("content-security-policy")).toMatch(/^sandbox (?!.*same-origin)/);
});

test("another site's name or origin is refused, unless the config lists it", async () => {
  expect(await statusOf("/", { host: "other.example" })).toBe(403);
  for (const host of ["localhost:1", "[::1]:1", "claw.example"]) expect(await statusOf("/", { host })).toBe(200);
  const code = await newCode();
  expect((await signIn({ code }, { origin: "https://other.example" })).status).toBe(403);
  expect((await signIn({ code }, { origin: "https://claw.example" })).status).toBe(200);
});

test("the link that npm start prints works once, and neither it nor the token is in a log", async () => {
  await expect.poll(() => home.log).toContain("#code=");
  const code = /#code=(\S+)/.exec(home.log)[1];
  const tries = await Promise.all([signIn({ code }), signIn({ code })]);
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 401]);
  const folder = path.join(home.stateDir, "logs");
  expect(
    readdirSync(folder)
      .map((name) => readFileSync(path.join(folder, name)))
      .join(),
  ).not.toContain(code);
  expect(home.log + tries.map((each) => each.text)).not.toContain(TOKEN);
});

test("a pass opens the WebSocket, and an altered one does not", async () => {
  for (const proof of [{ token: "wrong" }, { code: 1 }, null]) expect((await signIn(proof)).status).toBe(401);
  const { pass } = (await signIn({ token: TOKEN })).body;
  (await home.connect({ auth: { dashboardPass: pass } })).close();
  for (const wrong of [`9${pass}`, `${pass}x`, ""])
    await expect(home.connect({ auth: { dashboardPass: wrong } })).rejects.toThrow("unauthorized");
});

test("signing out voids that pass and ends its connections, and no other", async () => {
  const [pass, other] = [(await signIn({ token: TOKEN })).body.pass, (await signIn({ token: TOKEN })).body.pass];
  const [leaving, staying] = await Promise.all(
    [pass, other].map((each) => home.connect({ auth: { dashboardPass: each } })),
  );
  await fetch(`${home.url}/_pulseclaw/sign-in`, { method: "DELETE", body: JSON.stringify({ pass }) });
  await expect(home.connect({ auth: { dashboardPass: pass } })).rejects.toThrow("unauthorized");
  await expect.poll(() => leaving.socket.readyState).toBe(leaving.socket.CLOSED);
  expect(await staying.call("health")).toMatchObject({ ok: true });
  staying.close();
});

test("secrets are withheld however they are marked, and survive a save", async () => {
  const [form] = await formsOf("safe");
  expect(JSON.stringify(form.value)).not.toMatch(/hinted|marked|in-a-url|1234/);
  expect(form.value.plain).toBe("seen");
  await expect(save("safe", form, { ...form.value, plain: "[withheld 99]" })).rejects.toThrow("stands for no secret");
  await expect(save("safe", form, { ...form.value, plain: 1 })).rejects.toThrow('"plain" must be string');
  await save("safe", form, { ...form.value, plain: "new" });
  const saved = JSON.parse(readFileSync(home.configFile, "utf8")).plugins.entries.safe.config;
  expect(saved).toEqual({ ...home.config.plugins.entries.safe.config, plain: "new" });
});

test("a secret that its plugin logs, throws or returns reaches neither the browser nor the terminal", async () => {
  const browser = await home.connect({ auth: { dashboardPass: (await signIn({ token: TOKEN })).body.pass } });
  const { runId } = await browser.call("agent", { message: "use choke {}", sessionKey: "blab" });
  await browser.call("agent", { message: "use blab {}", sessionKey: "blab" });
  const seen = {
    result: await browser.call("tools.invoke", { name: "blab", args: {} }),
    history: await browser.call("chat.history", { sessionKey: "blab" }),
    log: await browser.call("logs.follow", { plugin: "blab" }),
    list: await operator.call("plugins.list"),
    report: await operator.call("plugins.inspect", { id: "blab" }),
    printed: await home.json(["config", "get", "plugins.entries.blab"]),
  };
  expect(JSON.stringify(await browser.call("traces.get", { runId }))).not.toContain("hush");
  browser.close();
  for (const [where, answer] of Object.entries(seen)) {
    expect.soft(JSON.stringify(answer).match(/hush.{8}/g), where).toBeNull();
    expect.soft(JSON.stringify(answer).includes("[redacted]"), where).toBe(true);
  }
  await home.cli(["config", "set", "plugins.entries.blab", JSON.stringify(seen.printed)]);
  expect(readFileSync(home.configFile, "utf8")).not.toContain("[redacted]");
  expect(await home.toolText("blab")).toContain("hush-by-its-name");
});

test("a save from a stale form is refused, and an edit of another part is no obstacle", async () => {
  const edit = (from, to) => writeFileSync(home.configFile, readFileSync(home.configFile, "utf8").replace(from, to));
  const [[stale], [, east]] = [await formsOf("safe"), await formsOf("fleet")];
  edit("hinted", "rotated");
  await expect(save("safe", stale, stale.value)).rejects.toThrow("changed elsewhere");
  await expect(save("fleet", east, {})).rejects.toThrow('"name" is required');
  expect((await save("fleet", east, { name: "f" })).plugin.status).toBe("loaded");
  expect(readFileSync(home.configFile, "utf8")).toContain("rotated");
});

test("a channel's form saves under the channel, with its secret withheld", async () => {
  const [form] = await formsOf("irc");
  const { forms } = await save("irc", form, { enabled: false, password: "irc-password" });
  expect(forms[0]).toMatchObject({ key: "channels.irc", value: { enabled: false, password: "[withheld 1]" } });
  expect(JSON.parse(readFileSync(home.configFile, "utf8")).channels.irc.password).toBe("irc-password");
});

test("media comes from the workspace and the media folder alone", async () => {
  writeFiles(home.workspace, { "hum.wav": wave() });
  const read = (source) => operator.call("media.read", { source, sessionKey: "main" });
  expect(await read("hum.wav")).toMatchObject({ mimeType: "audio/wav", data: wave().toString("base64") });
  await expect(read(home.configFile)).rejects.toThrow("outside the folders");
  await expect(read(`${model.url}/a.png`)).rejects.toThrow("must be a file on this machine");
});

test("only the latest traces are kept", async () => {
  const { runId: oldest } = await operator.call("agent", { message: "hello" });
  expect((await operator.call("traces.get", { runId: oldest })).steps.map(({ kind }) => kind)).toEqual([
    "model",
    "turn",
  ]);
  for (let run = 0; run < 100; run++) await operator.call("agent", { message: "/help" });
  expect((await operator.call("traces.list")).traces).toHaveLength(100);
  await expect(operator.call("traces.get", { runId: oldest })).rejects.toThrow("That trace is gone");
});
