import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, promptOf, receive } from "./probe.ts";

const PLUGIN = `
  ${CHAT_CHANNEL}
  api.on("subagent_spawning", ({ label }) => (label === "forbidden" ? { status: "error", error: "not today" } : undefined));
  api.on("subagent_spawned", () => void seen.push("spawned"));
  api.on("subagent_progress", ({ phase }) => void seen.push(phase));
  api.on("subagent_ended", ({ outcome }) => void seen.push(outcome));
  api.on("subagent_delivery_target", ({ requesterOrigin }) => (requesterOrigin?.to === "ben" ? { origin: { to: "desk" } } : undefined));
  api.on("heartbeat_prompt_contribution", ({ sessionKey }) => (sessionKey.endsWith("ann") ? { appendContext: "From a plugin." } : undefined));
  api.registerTool({ name: "delegate", execute: async () => (await api.runtime.subagent.run({ task: "deeper" })).text });`;

const lastText = (request) => textIn(request.messages.at(-1));
const isSubagent = (request) => promptOf(request).includes("You are a subagent");
const never = new Promise(() => {});

let home;
let model;
let probe;

const seen = () => probe(({ seen }) => seen);
const sent = async () => (await seen()).filter((entry) => entry.to);
const run = (params) => probe(({ runtime, input }) => runtime.subagent.run(input), params);
const enqueue = (text, sessionKey) =>
  probe(({ runtime, input }) => runtime.system.enqueueSystemEvent(input.text, input), { text, sessionKey });

beforeAll(async () => {
  model = await startModel();
  const subagents = { maxChildrenPerAgent: 2, maxConcurrent: 2 };
  home = await Home.create(model.config, {
    channels: { chat: {} },
    agents: { defaults: { subagents }, list: [{ id: "main" }, { id: "ops" }] },
  });
  probe = addProbe(home, { register: PLUGIN });
  await home.start();
});
afterEach(async () => {
  model.script = undefined;
  await probe(({ seen }) => seen.splice(0));
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("a subagent's report reaches its parent's chat, or the place that a plugin names", async () => {
  await probe(receive, { from: "ann", text: 'use sessions_spawn {"task":"count the crabs"}' });
  await expect.poll(sent).toEqual([{ to: "ann", text: expect.stringMatching(/reports:\s+you said: count the crabs/) }]);
  expect((await seen()).slice(0, 4)).toEqual(["spawned", "started", "ended", "ok"]);
  await probe(receive, { from: "ben", text: 'use sessions_spawn {"task":"count again"}' });
  await expect.poll(async () => (await sent()).at(-1).to).toBe("desk");
});

test("a plugin runs a subagent in either signature", async () => {
  expect(await run({ task: "quick" })).toMatchObject({ status: "ok", text: "you said: quick" });
  const params = { sessionKey: "agent:main:subagent:helper", message: "once", idempotencyKey: "k" };
  const { runId } = await run(params);
  expect((await run(params)).runId).toBe(runId);
  const [outcome, kept, left] = await probe(
    async ({ runtime: { subagent }, input }) => {
      const before = [await subagent.waitForRun(input), await subagent.getSessionMessages(input)];
      await subagent.deleteSession(input);
      return [...before, await subagent.getSessionMessages(input)];
    },
    { runId, sessionKey: params.sessionKey },
  );
  expect([outcome.status, kept.messages.length, left.messages.length]).toEqual(["ok", 2, 0]);
});

test("depth is limited, also through a plugin's tool", async () => {
  expect((await run({ task: 'use sessions_spawn {"task":"deeper"}' })).text).toMatch(/may be nested 1 deep/);
  expect((await run({ task: "use delegate {}" })).text).toMatch(/may be nested 1 deep/);
});

test("a hook, or another agent's name, can refuse a subagent", async () => {
  await expect(run({ task: "x", label: "forbidden" })).rejects.toThrow(/not today/);
  expect(await home.say('use sessions_spawn {"task":"x","agentId":"ops"}')).toMatch(/may not hand work to "ops"/);
});

test("a session has only so many children, the rest of the gateway waits its turn, and /stop ends them", async () => {
  model.script = (request) => (isSubagent(request) && lastText(request) === "hang" ? never : undefined);
  const spawn = () => home.say('use sessions_spawn {"task":"hang"}', { user: "busy" });
  for (const _ of [1, 2]) expect(await spawn()).toMatch(/Started/);
  expect(await spawn()).toMatch(/already has 2 subagents/);

  const wait = (input) => probe(({ runtime, input }) => runtime.subagent.waitForRun(input), input);
  const { runId } = await run({ message: "queued" });
  expect(await wait({ runId, timeoutMs: 50 })).toEqual({ status: "timeout" });
  expect(await home.say("/subagents", { user: "busy" })).toMatch(/running: hang\n.*running: hang/);
  await home.say("/stop", { user: "busy" });
  expect(await wait({ runId })).toMatchObject({ status: "ok" });
  expect(await run({ task: "hang", timeoutMs: 50 })).toMatchObject({ status: "timeout" });
});

test("system events wait for the session's next turn, through a restart, and come once", async () => {
  const sessionKey = "agent:main:chat:direct:cy";
  for (const text of ["Door opened", "Door opened", "Door shut"]) await enqueue(text, sessionKey);
  await home.stop();
  await home.start();
  expect((await probe(receive, { from: "dee", text: "hi" }))[0].text).toBe("you said: hi");
  await probe(receive, { from: "cy", text: "hi" });
  expect(lastText(model.requests.at(-1))).toMatch(/^System: \S+ Door opened\nSystem: \S+ Door shut\n\nhi$/);
  expect((await probe(receive, { from: "cy", text: "again" }))[0].text).toBe("you said: again");
});

test("requests for a heartbeat share one turn, whose answer goes to the session's chat", async () => {
  const sessionKey = "agent:main:chat:direct:ann";
  await enqueue("The build failed", sessionKey);
  await probe(
    ({ runtime, input }) => [1, 2, 3].map(() => runtime.system.requestHeartbeat({ sessionKey: input, coalesceMs: 1 })),
    sessionKey,
  );
  await expect.poll(sent).toEqual([{ to: "ann", text: expect.stringMatching(/The build failed.*From a plugin/s) }]);

  model.script = () => ({ text: "HEARTBEAT_OK" });
  expect(
    await probe(({ runtime, input }) => runtime.system.runHeartbeatOnce({ sessionKey: input }), sessionKey),
  ).toMatchObject({ status: "ran" });
  expect(await sent()).toHaveLength(1);
});

test("the wake method queues an event and has it handled", async () => {
  const client = await home.connect();
  await client.call("wake", { text: "Parcel arrived" });
  await expect
    .poll(() => client.events.find(({ event }) => event === "session.message")?.payload.text)
    .toContain("Parcel arrived");
  client.close();
});

test("outside its active hours an agent has no timed heartbeat", async () => {
  const hour = (ahead) => new Date(Date.now() + ahead * 3_600_000).toISOString().slice(11, 16);
  const agentWith = (id, start, end) => ({
    id,
    heartbeat: {
      every: "50ms",
      prompt: `I am ${id}`,
      target: "chat",
      to: id,
      activeHours: { start, end, timezone: "UTC" },
    },
  });
  home.configure({ agents: { list: [agentWith("main", hour(1), hour(2)), agentWith("ops", hour(-1), hour(1))] } });
  await expect.poll(async () => (await sent()).length).toBeGreaterThan(2);
  expect(new Set((await sent()).map(({ to }) => to))).toEqual(new Set(["ops"]));
});

test("timed heartbeats work through the checklist", async () => {
  writeFiles(home.workspace, { "HEARTBEAT.md": "# Checks\r\n- Water the plants\r\n" });
  home.configure({ agents: { list: [{ id: "main", heartbeat: { every: "100ms", target: "chat", to: "boss" } }] } });
  await expect
    .poll(async () => (await sent()).find(({ to }) => to === "boss"))
    .toEqual({ to: "boss", text: expect.stringContaining("Water the plants") });
});

test.each(["SIGKILL", "SIGTERM"])(
  "after %s, a parent and its chat are told once of a lost subagent",
  async (signal) => {
    model.script = (request) => (isSubagent(request) ? never : undefined);
    await probe(receive, { from: signal, text: 'use sessions_spawn {"task":"dig","label":"digger"}' });
    await home.stop(signal);
    await home.start();
    await expect.poll(sent).toEqual([{ to: signal, text: expect.stringContaining('"digger" did not finish') }]);
    await probe(receive, { from: signal, text: "any news?" });
    const prompt = model.requests.map(lastText).findLast((text) => text.includes("any news?"));
    expect(prompt).toMatch(/^System: .*because the gateway stopped/);
  },
  40_000,
);
