import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { SIGN_IN_PATH } from "../../src/dashboard/place.ts";
import { merged, TOKEN, toolSource, writeFiles } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";
import { ask, gatewayPidOf, signalBoth, startFleet, storm } from "./fleet.ts";
import { hasPostgres, query, startPostgres } from "./postgres-server.ts";

const stateTools = (prefix) => `
  const { state } = api.runtime;
  const notes = state.openSyncKeyedStore({ namespace: "notes" });
  ${toolSource(`${prefix}_set`, 'notes.register(params.key, params.value); return "ok";')}
  const tickets = state.openKeyedStore({ namespace: "tickets" });
  const files = state.openBlobStore({ namespace: "files" });
  const moves = {
    claim: () => tickets.registerIfAbsent("one", 0),
    count: () => tickets.update("one", (count) => count + 1),
    consume: () => tickets.consume("one"),
    upload: () => files.registerIfAbsent("one", new Uint8Array(1), {}),
  };
  ${toolSource(`${prefix}_move`, "return String(await moves[params.move]());")}
  ${toolSource(`${prefix}_list`, "return notes.entries().map(({ key, value }) => key + '=' + value).join() || 'none';")}`;

const GUARD = `
  ${toolSource("pay", 'return "paid";')}
  api.on("before_tool_call", ({ toolName }) => toolName === "pay" ? { requireApproval: { title: "Pay?", description: "" } } : undefined);`;

const HOOKED = `
  import { registerPluginHttpRoute } from "openclaw/plugin-sdk/webhook-targets";
  import { buffer } from "node:stream/consumers";
  import { once } from "node:events";
  async function handler(req, res) {
    res.writeHead(202, { "x-served": [process.pid, req.url, req.headers.signature].join(" ") }).end(await buffer(req));
  }
  async function startAccount({ abortSignal }) {
    const undo = registerPluginHttpRoute({ path: "/hooked", handler });
    await once(abortSignal, "abort");
    undo();
  }
  const config = { listAccountIds: () => ["default"], resolveAccount: () => ({}) };
  export default (api) => api.registerChannel({ plugin: { id: "hooked", config, gateway: { startAccount } } });`;

describe.skipIf(!hasPostgres)("three gateways on PostgreSQL", () => {
  let postgres, url, model, fleet, a, b, c;

  beforeAll(async () => {
    [postgres, model] = await Promise.all([startPostgres(), startModel()]);
    url = await postgres.newDatabase();
    const hooked = { channels: { hooked: { enabled: true } } };
    fleet = await startFleet(3, url, merged(model.config, hooked), (home) => {
      home.plugin("hooked", { source: HOOKED, manifest: { channels: ["hooked"] } });
      home.plugin("notes", { register: stateTools("near") });
      home.plugin("boxed", { register: stateTools("far"), manifest: { permissions: ["tools"] } });
      home.plugin("guard", { register: GUARD });
    });
    [a, b, c] = fleet.homes;
  });
  afterEach(() => {
    model.script = undefined;
  });
  afterAll(async () => {
    await fleet?.dispose();
    await postgres.dispose();
    model.close();
  });

  /** Keeps the model's answer to `text` back, the first time, until `release` is called. */
  function holdBack(text) {
    const gate = { isReached: false };
    const opened = new Promise((resolve) => Object.assign(gate, { release: resolve }));
    model.script = ({ messages }) => {
      if (gate.isReached || !textIn(messages.at(-1)).includes(text)) return undefined;
      gate.isReached = true;
      return opened;
    };
    return gate;
  }
  const reached = (gate) => expect.poll(() => gate.isReached).toBe(true);
  const countIn = async (table) => Number((await query(url, `SELECT COUNT(*) FROM pulseclaw.${table}`))[0].count);
  const saidIn = async (sessionKey) => (await ask(c, "chat.history", { sessionKey })).messages.map(textIn);
  const textsTo = (chatId) => fleet.telegram.sentTo(chatId).map(({ text }) => text);
  const isReady = async (home) => (await home.request("/readyz", undefined, { token: null })).status === 200;

  async function poller() {
    await expect.poll(async () => (await fleet.pollers()).length).toBe(1);
    const [owner] = await fleet.pollers();
    return [owner, ...fleet.homes.filter((home) => home !== owner)];
  }

  it("lists the gateways, and warns when their plugins differ", async () => {
    const { gateways, warnings } = await a.json(["gateway", "status"]);
    expect([gateways.length, warnings]).toEqual([3, []]);
    b.configure({ plugins: { entries: { guard: { enabled: false } } } });
    await expect.poll(async () => (await a.cli(["gateway", "status"])).stdout).toMatch(/"guard" differs.*not loaded/);
    b.configure({ plugins: { entries: { guard: { enabled: true } } } });
    await expect.poll(async () => (await ask(a, "status")).warnings).toEqual([]);
  });

  it("runs a session's turns in the order of their arrival at any gateway", async () => {
    await poller();
    await expect.poll(() => countIn("waiters")).toBe(4);
    const gate = holdBack("m0");
    const answers = [];
    for (const [index, home] of [a, a, b, c, a, b].entries()) {
      answers.push(ask(home, "agent", { sessionKey: "order", message: `m${index}` }));
      await reached(gate);
      await expect.poll(() => countIn("waiters")).toBe(4 + index);
    }
    gate.release();
    await Promise.all(answers);
    expect(await saidIn("order")).toEqual(answers.flatMap((_, index) => [`m${index}`, `you said: m${index}`]));
  });

  it("stops a turn from another gateway", async () => {
    const gate = holdBack("endless");
    const turn = a.say("endless", { user: "ann" }).catch((error) => error.message);
    await reached(gate);
    expect(await b.say("/stop", { user: "ann" })).toBe("Stopped.");
    expect(await turn).toContain("stopped");
    await expect.poll(() => b.say("/stop", { user: "ann" })).toBe("Nothing is running.");
  });

  it("announces an approval everywhere, and takes the answer anywhere", async () => {
    const watcher = await c.connect();
    const turn = a.say("use pay {}");
    const request = () => watcher.events.find(({ event }) => event === "approval.requested")?.payload;
    await expect.poll(request).toBeDefined();
    expect((await b.cli(["approvals", "approve", request().id])).code).toBe(0);
    expect(await turn).toBe("tool said: paid");
    watcher.close();
  });

  it.each(["near", "far"])("shows the state of the %s plugin on every gateway", async (prefix) => {
    await a.toolText(`${prefix}_set`, { key: "x", value: "1" });
    await expect.poll(() => b.toolText(`${prefix}_list`)).toBe("x=1");
    await b.toolText(`${prefix}_set`, { key: "x", value: "2" });
    await expect.poll(() => a.toolText(`${prefix}_list`)).toBe("x=2");
  });

  it.each(["near", "far"])("keeps the keyed calls of the %s plugin atomic across gateways", async (prefix) => {
    async function race(move) {
      const answers = await Promise.all([a, b, c, a, b, c].map((home) => home.toolText(`${prefix}_move`, { move })));
      return answers.filter((answer) => answer !== "false" && answer !== "undefined");
    }
    for (let round = 0; round < 5; round++) {
      expect(await race("claim")).toEqual(["true"]);
      await race("count");
      expect(await race("consume")).toEqual(["6"]);
    }
    expect(await race("upload")).toEqual(["true"]);
  });

  it("ends a browser's connection to one gateway when it signs out at another", async () => {
    const { pass } = (await a.request(SIGN_IN_PATH, { token: TOKEN })).body;
    const { socket } = await b.connect({ auth: { dashboardPass: pass } });
    const closed = once(socket, "close");
    await c.request(SIGN_IN_PATH, { pass }, { method: "DELETE" });
    await closed;
    await expect(b.connect({ auth: { dashboardPass: pass } })).rejects.toThrow();
  });

  it("answers each webhook through its own callback, and a repeat only once", async () => {
    const gate = holdBack("one");
    const posts = [];
    for (const [index, text] of ["one", "two", "three"].entries()) {
      posts.push(fleet.post(fleet.homes[index], "bob", text));
      await expect.poll(() => countIn("inbox WHERE state <> 'done'")).toBe(index + 1);
    }
    expect(await fleet.post(c, "bob", "one")).toBe(true);
    gate.release();
    expect(await Promise.all(posts)).toEqual([true, true, true]);
    expect(fleet.pigeon.sent.map(({ text, via }) => `${text} by ${via}`)).toEqual(
      ["one", "two", "three"].map((text) => `you said: ${text} by callback`),
    );
  });

  it("tells a chat of a subagent that was lost with its gateway, and not of one that runs on another", async () => {
    const gate = holdBack("endless errand");
    const script = model.script;
    const spawn = { tool: "sessions_spawn", args: '{"task":"endless errand","label":"digger"}' };
    model.script = (request) => (textIn(request.messages.at(-1)).endsWith("delegate") ? spawn : script(request));
    const notices = () => fleet.pigeon.textsTo("flo").filter((text) => text.includes('"digger" did not finish'));
    await fleet.post(a, "flo", "delegate");
    await reached(gate);
    await b.stop();
    await b.start();
    await b.say("ready?");
    expect(notices()).toEqual([]);
    // A gateway looks when it starts, and every minute after.
    await Promise.all([a.stop("SIGKILL"), b.stop()]);
    await b.start();
    await expect.poll(notices).toHaveLength(1);
    await a.start();
    await a.say("ready?");
    expect(notices()).toHaveLength(1);
    fleet.pigeon.sent.length = 0;
  });

  it("serves an account's webhook on every gateway, and asks for a retry while the account moves", async () => {
    const body = Buffer.alloc(50_000, Buffer.from([0, 255, 10]));
    const post = (home) => fetch(`${home.url}/hooked?n=1`, { method: "POST", headers: { signature: "s" }, body });
    for (const home of fleet.homes) await expect.poll(async () => (await post(home)).status).toBe(202);
    const answers = await Promise.all(fleet.homes.map(post));
    const served = new Set(answers.map(({ headers }) => headers.get("x-served")));
    const owner = fleet.homes.find((home) => served.has(`${gatewayPidOf(home)} /hooked?n=1 s`));
    expect(served.size).toBe(1);
    for (const answer of answers) expect(body.equals(Buffer.from(await answer.arrayBuffer()))).toBe(true);

    const others = fleet.homes.filter((home) => home !== owner);
    expect((await others[0].request("/elsewhere")).status).toBe(404);
    await owner.stop("SIGKILL");
    for (const home of others) {
      let status = 503;
      while (status === 503) ({ status } = await post(home));
      expect(status).toBe(202);
    }
    await owner.start();
  });

  it("sends a file from one gateway through the account that another runs", async () => {
    const [owner, other] = await poller();
    writeFiles(other.workspace, { "report.txt": "figures" });
    const send = [
      "message",
      "send",
      "--channel",
      "telegram",
      "--target",
      "77",
      "--media",
      `${other.workspace}/report.txt`,
    ];
    // The file is gone before its sender looks for it, as it would be on another machine.
    signalBoth(owner, "SIGSTOP");
    const sending = other.cli(send);
    await expect.poll(() => countIn("outbox")).toBe(1);
    rmSync(`${other.workspace}/report.txt`);
    signalBoth(owner, "SIGCONT");
    expect((await sending).output).toMatch(/^Sent/);
    expect(fleet.telegram.sentTo(77).map(({ params }) => params.upload)).toEqual(["figures"]);
    expect([owner, other].map((home) => existsSync(`${home.stateDir}/media/shared`))).toEqual([true, false]);
  });

  it("runs each scheduled heartbeat on one gateway", async () => {
    const beats = [];
    model.script = () => void beats.push(Date.now());
    const every = (interval) => ({ agents: { defaults: { heartbeat: { every: interval, prompt: "tick" } } } });
    const startedAt = Date.now();
    for (const home of fleet.homes) home.configure(every("1s"));
    await expect.poll(() => beats.length).toBeGreaterThanOrEqual(4);
    expect(beats.length).toBeLessThanOrEqual(Math.ceil((Date.now() - startedAt) / 1000));
    for (const home of fleet.homes) home.configure(every("0m"));
  });

  it("finishes a turn in flight on SIGTERM, and hands the account on", async () => {
    const [owner] = await poller();
    const gate = holdBack("slow");
    for (const text of ["slow", "next"]) fleet.telegram.say(5, text);
    await reached(gate);
    const stopped = owner.stop();
    await expect.poll(() => isReady(owner).catch(() => false)).toBe(false);
    gate.release();
    expect(await stopped).toBe(0);
    fleet.telegram.say(5, "last");
    await expect.poll(() => textsTo(5)).toEqual(["slow", "next", "last"].map((text) => `you said: ${text}`));
    await owner.start();
  });

  it("replaces a paused gateway, which then cannot write what it was working on", async () => {
    const [owner] = await poller();
    const gate = holdBack("question");
    fleet.telegram.say(6, "question");
    await reached(gate);
    signalBoth(owner, "SIGSTOP");
    gate.release({ text: "stale answer" });
    await expect.poll(() => textsTo(6)).toEqual(["you said: question"]);
    signalBoth(owner, "SIGCONT");
    await expect.poll(() => owner.log).toContain("in touch with the store again");
    fleet.telegram.say(6, "again");
    await expect.poll(() => textsTo(6)).toEqual(["you said: question", "you said: again"]);
    expect(await countIn("messages WHERE body LIKE '%stale%'")).toBe(0);
    expect((await poller())[0]).not.toBe(owner);
  });

  it("acknowledges nothing while the database is down, and resumes by itself", async () => {
    await postgres.stop();
    await expect.poll(() => isReady(a)).toBe(false);
    expect(await fleet.post(a, "cy", "early")).toBe(false);
    expect((await a.request("/metrics")).text).toContain("pulseclaw_store_up 0");
    await a.toolText("near_set", { key: "x", value: "kept" });
    fleet.telegram.say(7, "meanwhile");
    await postgres.start();
    await expect.poll(() => textsTo(7)).toEqual(["you said: meanwhile"]);
    await expect.poll(() => fleet.post(a, "cy", "early")).toBe(true);
    await expect.poll(() => fleet.pigeon.textsTo("cy")).toEqual(["you said: early"]);
    await expect.poll(() => b.toolText("near_list")).toBe("x=kept");
    expect(a.log + b.log + c.log).not.toContain("secret-password");
  });

  it("does not doubt a send that ended while the store could not record it", async () => {
    const refuse = "CREATE TRIGGER refuse BEFORE DELETE ON pulseclaw.outbox EXECUTE FUNCTION refuse()";
    await query(
      url,
      `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no room''; END'; ${refuse}`,
    );
    const post = fleet.post(a, "ed", "hello");
    await expect.poll(() => a.log).toContain("no room");
    await query(url, "DROP TRIGGER refuse ON pulseclaw.outbox");
    await post;
    expect([fleet.pigeon.textsTo("ed"), await countIn("outbox")]).toEqual([["you said: hello"], 0]);
  });

  it("acknowledges nothing while the database refuses writes", async () => {
    await query(url, "ALTER TABLE pulseclaw.inbox ADD CONSTRAINT no_room CHECK (false) NOT VALID");
    expect(await fleet.post(b, "di", "hello")).toBe(false);
    await query(url, "ALTER TABLE pulseclaw.inbox DROP CONSTRAINT no_room");
    expect(await fleet.post(b, "di", "hello")).toBe(true);
    expect(fleet.pigeon.textsTo("di")).toEqual(["you said: hello"]);
  });

  it("loses, repeats and reorders nothing through a kill and a crash of the database", async () => {
    for (const platform of [fleet.telegram, fleet.pigeon]) platform.sent.length = 0;
    const outcome = await storm(fleet, postgres, { senders: 12, each: 9, faults: ["kill", "database"] });
    expect(outcome).toMatchObject({ vanished: 0, repeated: 0, outOfOrder: 0 });
  });
});
