import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, promptOf } from "./probe.ts";

let home;
let model;
let probe;
let other;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    agents: { list: [{ id: "main", identity: { emoji: "🦀" } }, { id: "ops" }] },
  });
  probe = addProbe(home, {
    register: `api.registerTool({ name: "greet", parameters: { type: "object", required: ["who"] }, execute: (_id, { who }) => "hi " + who });`,
  });
  other = addProbe(home, { id: "other" });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("an agent's folders and identity, with and without arguments", async () => {
  const told = await probe(({ api, runtime: { agent } }) => [
    agent.resolveAgentDir(),
    agent.resolveAgentWorkspaceDir(api.config, "ops"),
    agent.resolveAgentIdentity(),
    agent.resolveAgentTimeoutMs({ overrideSeconds: 2 }),
    agent.defaults,
  ]);
  const agentDir = path.join(home.stateDir, "agents/main/agent");
  expect(told).toEqual([
    agentDir,
    `${home.workspace}-ops`,
    { name: "main", emoji: "🦀" },
    2000,
    { provider: "mock", model: "small" },
  ]);
});

test("embedded runs share a history only when they share a session id", async () => {
  const run = (input) => probe(({ runtime, input }) => runtime.agent.runEmbeddedAgent(input), input);
  await run({ prompt: "first", sessionId: "call-1" });
  const { payloads, meta } = await run({ prompt: "second", sessionId: "call-1", provider: "mock", model: "large" });
  expect([payloads, meta.agentMeta.model]).toEqual([[{ text: "you said: second" }], "large"]);
  expect(promptOf(model.requests.at(-1))).toContain("first");
  await run({ prompt: "third", disableTools: true });
  expect(model.requests.at(-1).messages).toHaveLength(2);
  expect(model.requests.at(-1).tools).toBeUndefined();
  await expect(run({})).rejects.toThrow(/needs a prompt/);
});

test("llm.complete and modelAuth", async () => {
  const answer = await probe(({ runtime }) =>
    runtime.llm.complete({
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: "ping" },
      ],
    }),
  );
  expect(answer).toMatchObject({ text: "you said: ping", provider: "mock", usage: { inputTokens: 12 } });
  expect(model.requests.at(-1).messages[0].content).toBe("Be brief.");
  expect(
    await probe(({ runtime }) => runtime.modelAuth.getApiKeyForModel({ model: { provider: "mock" } })),
  ).toMatchObject({ apiKey: "mock-model-key" });
  await expect(
    probe(({ runtime }) => runtime.modelAuth.resolveApiKeyForProvider({ provider: "nobody" })),
  ).rejects.toThrow(/no key/);
});

test("an observer sees a hook, cannot decide it, and can leave", async () => {
  const result = await probe(async ({ runtime }) => {
    const names = [];
    const off = runtime.events.on("before_tool_call", ({ toolName }) => {
      names.push(toolName);
      return { block: true };
    });
    const { content } = await runtime.tools.invoke("greet", { who: "Ann" });
    off();
    await runtime.tools.invoke("greet", { who: "Ben" });
    return [names, content[0].text];
  });
  expect(result).toEqual([["greet"], "hi Ann"]);
  await expect(probe(({ runtime }) => runtime.tools.invoke("greet", {}))).rejects.toThrow(/"who" is required/);
});

test("agent events and transcript updates follow a turn", async () => {
  const { events, roles } = await probe(async ({ runtime }) => {
    const [events, roles] = [[], []];
    const offs = [
      runtime.events.onAgentEvent((event) => events.push(event)),
      runtime.events.onSessionTranscriptUpdate(({ message }) => roles.push(message.role)),
    ];
    await runtime.agent.runEmbeddedAgent({ prompt: 'use greet {"who":"Cy"}' });
    for (const off of offs) off();
    return { events, roles };
  });
  const steps = new Set(events.map(({ stream, data }) => `${stream} ${data.phase ?? "text"}`));
  expect([...steps]).toEqual(["lifecycle start", "tool start", "tool result", "assistant text", "lifecycle end"]);
  expect(events.at(-2)).toMatchObject({ seq: events.length - 1, data: { text: "tool said: hi Cy" } });
  expect(roles).toEqual(["user", "assistant", "toolResult", "assistant"]);
});

test("config writes reach the file and the live config, and a bad one changes nothing", async () => {
  const live = await probe(async ({ runtime: { config } }) => {
    const draft = config.loadConfig();
    draft.tts = { maxTextLength: 10 };
    await config.writeConfigFile(draft);
    await config.mutateConfigFile({ mutate: (next) => Object.assign(next.tts, { auto: "tagged" }) });
    return config.current().tts;
  });
  expect(live).toEqual({ maxTextLength: 10, auto: "tagged" });
  const write = probe(({ api, runtime }) =>
    runtime.config.replaceConfigFile({ nextConfig: { ...api.config, tts: { auto: "loud" } } }),
  );
  await expect(write).rejects.toThrow(/tts\.auto/);
  expect(JSON.parse(readFileSync(home.configFile, "utf8")).tts).toEqual(live);
});

test("commands run in either signature, and a late one is ended", async () => {
  const [listed, split, late] = await probe(({ runtime: { system } }) =>
    Promise.all([
      system.runCommandWithTimeout(["sh", "-c", "cat; echo $WORD"], {
        timeoutMs: 20_000,
        input: "a",
        env: { WORD: "b" },
      }),
      system.runCommandWithTimeout("echo", ["$HOME"]),
      system.runCommandWithTimeout(["sleep", "60"], 30),
    ]),
  );
  expect(listed).toMatchObject({ stdout: "ab\n", code: 0, termination: "exit" });
  expect(split.stdout).toBe("$HOME\n");
  expect(late).toMatchObject({ code: 124, killed: true, termination: "timeout" });
});

test("a keyed store claims once, expires, and evicts or refuses when full", async () => {
  const result = await probe(async ({ runtime: { state } }) => {
    const store = state.openKeyedStore({ namespace: "seen", maxEntries: 2 });
    const claims = await Promise.all([store.registerIfAbsent("a", 1), store.registerIfAbsent("a", 2)]);
    await store.register("b", 2);
    await store.register("c", 3);
    const brief = state.openSyncKeyedStore({ namespace: "brief", maxEntries: 1, overflowPolicy: "reject-new" });
    brief.register("x", 1, { ttlMs: 1 });
    await new Promise((resolve) => setTimeout(resolve, 5));
    brief.register("y", 2);
    const refusal = await (async () => brief.register("z", 3))().catch((error) => error.message);
    return { claims, keys: (await store.entries()).map(({ key }) => key), expired: brief.lookup("x") ?? null, refusal };
  });
  expect(result).toEqual({
    claims: [true, false],
    keys: ["b", "c"],
    expired: null,
    refusal: expect.stringMatching(/is full/),
  });
});

test("state, keyed stores and blobs are private, and survive a restart", async () => {
  await probe(async ({ runtime: { state } }) => {
    state.set("note", { text: "milk" });
    await state.openKeyedStore({ namespace: "kept", maxEntries: 5 }).register("k", [1]);
    const blobs = state.openBlobStore({ namespace: "files", maxEntries: 5, maxBytesPerNamespace: 4 });
    await blobs.register("old", Buffer.from("abc"), {});
    await blobs.register("new", Buffer.from("de"), { type: "text" });
  });
  await home.stop();
  await home.start();
  const read = async ({ runtime: { state } }) => {
    const blobs = state.openBlobStore({ namespace: "files" });
    const names = (await blobs.entries()).map(({ key }) => key);
    const value = state.openSyncKeyedStore({ namespace: "kept" }).lookup("k");
    return { note: state.get("note"), value, names, bytes: (await blobs.lookup("new"))?.bytes.toString() };
  };
  expect(await probe(read)).toEqual({ note: { text: "milk" }, value: [1], names: ["new"], bytes: "de" });
  expect(await other(read)).toEqual({ names: [] });
});
