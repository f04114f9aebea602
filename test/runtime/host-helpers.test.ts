// The SDK functions and members of `api` that reach the gateway, from trusted, isolated and restricted plugins.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Home, toolSource, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, PNG, promptOf, receive } from "./probe.ts";

const WITH_SDK = `api.sdk = (name) => import("openclaw/plugin-sdk/" + name);`;

const LIFECYCLE = `
  api.agent.events.registerAgentEventSubscription({
    id: "count",
    streams: ["lifecycle"],
    handle({ runId, data }, notes) {
      if (data.phase === "start") notes.setRunContext("mark", "set at the start");
      else seen.push({ runId, mark: notes.getRunContext("mark") });
    },
  });
  api.lifecycle.registerRuntimeLifecycle({ id: "tidy", cleanup: (why) => void seen.push(why) });
  api.registerTrustedToolPolicy({ id: "no-secrets", evaluate: ({ params }) => ({ allow: params.word !== "secret", reason: "Not that word." }) });
  api.registerAgentToolResultMiddleware(({ args }) => {
    if (args.word === "boom") throw new Error("It broke.");
    return args.word === "long" ? { result: { content: [{ type: "text", text: "short" }] } } : null;
  }, { matcher: ["shout"] });
  api.registerMemoryPromptSupplement(() => ["The wiki has more."]);
  api.session.controls.registerSessionAction({ id: "echo", schema: { type: "string" }, handler: ({ payload }) => ({ result: payload }) });
  api.registerGatewayMethod("probe.double", ({ params }) => ({ twice: params.n * 2 }));
  api.registerGatewayMethod("probe.hang", () => {});`;

const TOOL_PLUGIN = `
  import { defineToolPlugin } from "openclaw/plugin-sdk/tool-plugin";
  const parameters = { type: "object", properties: { word: { type: "string" } }, required: ["word"] };
  export default defineToolPlugin({
    id: "words", name: "Words", description: "Plays with words.",
    tools: (tool) => [
      tool({ name: "shout", description: "Shouts.", parameters, execute: ({ word }, { mark }) => word.toUpperCase() + mark }),
      tool({ name: "whose", description: "Tells the agent.", parameters: {}, factory: ({ toolContext }) => ({ name: "whose", execute: () => toolContext.agentId }) }),
    ],
  });`;

const NOTES_PLUGIN = `
  api.registerTool((ctx) => {
    const options = { config: ctx.config, agentSessionKey: ctx.sessionKey };
    return [api.runtime.tools.createMemorySearchTool(options), api.runtime.tools.createMemoryGetTool(options)];
  }, { names: ["memory_search", "memory_get"] });`;

const PROBES = `
  const { createRequire } = await import("node:module");
  const [part, library] = ["openclaw/plugin-sdk/no-such-part", "no-such-library"];
  const tries = [() => import(part), () => require(part), () => createRequire(api.source)(part), () => import(library), () => require(library)];
  return Promise.all(tries.map((attempt) => (async () => attempt())().catch(({ code }) => code)));`;

let home;
let model;
let trusted;
let isolated;
let restricted;

const from = async (sender, text) => (await trusted(receive, { from: sender, text, CommandAuthorized: true }))[0].text;
const keyOf = (sender) => `agent:main:chat:direct:${sender}`;
const sessions = (probe, name, ...args) =>
  probe(({ runtime, input }) => runtime.agent.session[input.name](...input.args), { name, args });
const patch = (probe, sessionKey, fields) =>
  probe(({ runtime, input }) => runtime.agent.session.patchSessionEntry({ ...input, update: () => input.fields }), {
    sessionKey,
    fields,
  });
const sdk = (probe, subpath, name, ...args) =>
  probe(async ({ api, input }) => (await api.sdk(input.subpath))[input.name](...input.args), { subpath, name, args });

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    channels: { chat: {} },
    plugins: {
      slots: { memory: "notes" },
      entries: { guest: { permissions: [] }, apart: { isolation: "process" }, words: { config: { mark: "!" } } },
    },
  });
  writeFiles(home.workspace, { "MEMORY.md": "The safe code is 4711." });
  trusted = addProbe(home, { register: WITH_SDK + CHAT_CHANNEL + LIFECYCLE, manifest: { channels: ["chat"] } });
  isolated = addProbe(home, { id: "apart", register: WITH_SDK });
  restricted = addProbe(home, { id: "guest", register: WITH_SDK });
  home.plugin("words", { source: TOOL_PLUGIN, manifest: { configSchema: { type: "object" } } });
  home.plugin("notes", { register: NOTES_PLUGIN, manifest: { kind: "memory" } });
  home.plugin("bare", { source: `export function register(api) { ${toolSource("bare", 'return "no default"')} }` });
  home.plugin("probes", { register: toolSource("probes", PROBES) });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("session entries", () => {
  test("show the gateway's session, and where it last heard from", async () => {
    await from("ann", "hello");
    await from("ann", "/model mock/large");
    const entry = await sdk(trusted, "session-store-runtime", "getSessionEntry", { sessionKey: keyOf("ann") });
    expect(entry).toMatchObject({
      providerOverride: "mock",
      modelOverride: "large",
      lastChannel: "chat",
      lastTo: "ann",
    });
    expect(await sessions(trusted, "listSessionEntries")).toContainEqual({ sessionKey: keyOf("ann"), entry });
    expect(await sessions(trusted, "getSessionEntry", { sessionKey: keyOf("nobody") })).toBeUndefined();
  });

  test("a patch chooses the next turn's model, and keeps the plugin's own fields", async () => {
    await from("bob", "hello");
    await patch(isolated, keyOf("bob"), { providerOverride: "mock", modelOverride: "large", mood: "calm" });
    await from("bob", "again");
    expect(model.requests.at(-1).model).toBe("large");
    await from("bob", "/model default");
    const entry = await sessions(trusted, "getSessionEntry", { sessionKey: keyOf("bob") });
    expect([entry.mood, entry.modelOverride]).toEqual(["calm", undefined]);
    await expect(patch(trusted, keyOf("bob"), { modelOverride: "huge" })).rejects.toThrow('no model "huge"');
    expect(await patch(trusted, keyOf("nobody"), { mood: "calm" })).toBeNull();
  });

  test("saving a store ends the sessions that were taken out of it, and no others", async () => {
    await from("cy", "my word is kiwi");
    await from("di", "my word is plum");
    await trusted(async ({ runtime: { agent }, input }) => {
      const file = agent.session.resolveStorePath();
      await agent.session.updateSessionStore(file, (store) => delete store[input]);
      await agent.session.saveSessionStore(file, { own: { sessionId: "1" } });
    }, keyOf("cy"));
    await from("cy", "which word?");
    expect(promptOf(model.requests.at(-1))).not.toContain("kiwi");
    await from("di", "which word?");
    expect(promptOf(model.requests.at(-1))).toContain("plum");
  });

  test("are closed to a restricted plugin", async () => {
    await from("eve", "hello");
    await expect(patch(restricted, keyOf("eve"), { modelOverride: "large" })).rejects.toThrow("is restricted");
    await expect(sessions(restricted, "deleteSessionEntry", { sessionKey: keyOf("eve") })).rejects.toThrow(
      "is restricted",
    );
    expect(await sessions(restricted, "listSessionEntries").catch(() => [])).toEqual([]);
  });
});

test("a plugin calls the gateway's methods, unless it is restricted", async () => {
  const request = (probe, ...args) => probe(({ runtime, input }) => runtime.gateway.request(...input), args);
  expect(await request(isolated, "probe.double", { n: 4 })).toEqual({ twice: 8 });
  await expect(request(trusted, "probe.hang", {}, { timeoutMs: 20 })).rejects.toThrow("took more than 20 ms");
  await expect(request(trusted, "no.such")).rejects.toThrow("unknown method");
  await expect(request(restricted, "sessions.list", {})).rejects.toThrow("is restricted");
  const isAvailable = ({ runtime }) => runtime.gateway.isAvailable();
  expect([await trusted(isAvailable), await restricted(isAvailable)]).toEqual([true, false]);
});

test("a session action gets only a payload that fits its schema", async () => {
  const act = (input) =>
    trusted(({ runtime, input }) => runtime.gateway.request("plugins.sessionAction", input), input);
  expect(await act({ pluginId: "probe", actionId: "echo", payload: "hi" })).toEqual({ ok: true, result: "hi" });
  await expect(act({ pluginId: "probe", actionId: "echo", payload: 4 })).rejects.toThrow("string");
  await expect(act({ pluginId: "words", actionId: "echo" })).rejects.toThrow('no session action "echo"');
});

test("the memory tools of another slot holder show the owner's notes to the owner alone", async () => {
  expect(await home.toolText("memory_search", { query: "safe code" })).toContain("4711");
  expect(await home.toolText("memory_get", { path: "MEMORY.md" })).toContain("4711");
  expect(await from("stranger", 'use memory_search {"query":"safe code"}')).toBe('tool said: {"results":[]}');
});

test("a plugin's own events reach other plugins, on its own stream alone", async () => {
  await trusted(
    ({ runtime, seen }) => void runtime.events.onAgentEvent((event) => event.runId === "r1" && seen.push(event)),
  );
  const emit = (probe, event) =>
    probe(({ api, input }) => api.agent.events.emitAgentEvent({ runId: "r1", ...input }), event);
  expect(await emit(isolated, { stream: "lifecycle", data: {} })).toMatchObject({ emitted: false });
  expect(await emit(isolated, { stream: "guest", data: {} })).toMatchObject({ emitted: false });
  await emit(restricted, { stream: "guest", sessionKey: keyOf("ann"), data: "in another's session" });
  await emit(restricted, { stream: "guest", data: { pluginId: "apart" } });
  expect(await emit(isolated, { stream: "apart.step", data: 3 })).toEqual({ emitted: true, stream: "apart.step" });
  await vi.waitFor(async () =>
    expect(await trusted(({ seen }) => seen.filter(({ stream }) => stream).map(({ data }) => data))).toEqual([
      { pluginId: "guest" },
      { value: 3, pluginId: "apart" },
    ]),
  );
});

test("a command from ingress takes its model, and an owner's rights only on the plugin's own channel", async () => {
  const run = (probe, command) => probe(({ runtime, input }) => runtime.agent.runCommandFromIngress(input), command);
  const asOwner = { message: 'use memory_search {"query":"safe code"}', senderIsOwner: true, messageChannel: "chat" };
  expect((await run(trusted, asOwner)).payloads[0].text).toContain("4711");
  await expect(run(isolated, asOwner)).rejects.toThrow('cannot vouch for an owner on "chat"');
  const asGuest = await sdk(trusted, "agent-runtime", "agentCommandFromIngress", { ...asOwner, model: "mock/large" });
  expect([asGuest.payloads[0].text, model.requests.at(-1).model]).toEqual(['tool said: {"results":[]}', "large"]);
});

test("the audio budget is the size that transcription takes", async () => {
  const budget = await restricted(({ runtime }) => runtime.mediaUnderstanding.resolveAudioInputBudget({}));
  expect(budget).toEqual({ enabled: true, maxBytes: 25 * 1024 * 1024 });
});

test("a tool plugin's tools get their config, and a policy can refuse a call", async () => {
  expect(await home.toolText("shout", { word: "hi" })).toBe("HI!");
  expect(await home.toolText("whose")).toBe("main");
  expect(await from("fay", 'use shout {"word":"secret"}')).toContain("Not that word.");
});

test("middleware changes what the model sees of a result, and withholds it by failing", async () => {
  const shout = (word) => from("fay", `use shout {"word":"${word}"}`);
  expect([await shout("long"), await shout("hi")]).toEqual(["tool said: short", "tool said: HI!"]);
  expect(await shout("boom")).toMatch(/^tool said: The tool ran, and its result is withheld\..*It broke/);
});

test("every export of every subpath can be read, wherever a plugin runs", async () => {
  const subpaths = readdirSync(path.resolve(import.meta.dirname, "../../src/sdk/subpaths")).map((file) =>
    path.basename(file, ".ts"),
  );
  const unread = async ({ api, input }) => {
    const parts = await Promise.all(input.map(api.sdk));
    return parts.flatMap((part) => Object.keys(part).filter((name) => part[name] === undefined));
  };
  for (const probe of [trusted, isolated, restricted])
    expect(
      await probe(
        unread,
        subpaths.filter((name) => !["testing", "object-sdk"].includes(name)),
      ),
    ).toEqual([]);
});

test("a module with no default export is a plugin if it exports register", async () => {
  expect(await home.toolText("bare")).toBe("no default");
});

test("an import that is missing fails with the code that Node would give", async () => {
  expect(JSON.parse(await home.toolText("probes"))).toEqual([
    ...Array(3).fill("ERR_PACKAGE_PATH_NOT_EXPORTED"),
    "ERR_MODULE_NOT_FOUND",
    "MODULE_NOT_FOUND",
  ]);
});

test("text for the next turn is given once for each key", async () => {
  const injection = { sessionKey: keyOf("gus"), text: "The build is red.", idempotencyKey: "build-1" };
  const inject = () => trusted(({ api, input }) => api.session.workflow.enqueueNextTurnInjection(input), injection);
  expect([(await inject()).enqueued, (await inject()).enqueued]).toEqual([true, false]);
  expect(await from("gus", "news?")).toContain("The build is red.");
  expect(await from("gus", "more?")).not.toContain("The build is red.");
  expect(promptOf(model.requests.at(-1))).toContain("The wiki has more.");
});

test("a run's notes last until its end, and a reset calls the clean-up", async () => {
  await from("hal", "hello");
  await from("hal", "/new");
  const seen = await trusted(({ seen }) => seen);
  expect(seen).toContainEqual({ reason: "reset", sessionKey: keyOf("hal") });
  const { runId, mark } = seen.findLast((each) => each.runId);
  expect(mark).toBe("set at the start");
  expect(
    await trusted(({ api, input }) => api.runContext.getRunContext(input), { runId, namespace: "mark" }),
  ).toBeUndefined();
});

describe("the gateway's models", () => {
  const look = (probe, name) =>
    probe(
      async ({ api, input }) =>
        (await api.sdk("media-understanding")).describeImageWithModel({
          ...input,
          buffer: Buffer.from(input.png, "base64"),
        }),
      { provider: "mock", model: name, prompt: "What is it?", png: PNG.toString("base64") },
    );

  test("are listed without their addresses or keys", async () => {
    const listed = await sdk(restricted, "agent-runtime", "loadModelCatalog");
    expect(listed.map(({ id }) => id)).toEqual(["small", "large"]);
    expect(JSON.stringify(listed)).not.toMatch(/127\.0\.0\.1|mock-model-key/);
  });

  test("describe a picture only if they can see", async () => {
    expect((await look(isolated, "large")).text).toBe("you said: What is it?");
    expect(promptOf(model.requests.at(-1))).toContain("data:image/png;base64,");
    await expect(look(trusted, "small")).rejects.toThrow("does not take pictures");
  });

  test("extract JSON that fits a schema, or reject", async () => {
    const jsonSchema = { type: "object", required: ["total"] };
    const call = {
      provider: "mock",
      model: "small",
      instructions: "Sum.",
      input: [{ type: "text", text: "1, 2" }],
      jsonSchema,
    };
    const extract = (text) => {
      model.script = () => ({ text });
      return trusted(
        ({ runtime, input }) => runtime.mediaUnderstanding.extractStructuredWithModel(input),
        call,
      ).finally(() => {
        model.script = undefined;
      });
    };
    expect((await extract('```json\n{"total":3}\n```')).parsed).toEqual({ total: 3 });
    await expect(extract('{"sum":3}')).rejects.toThrow("total");
    await expect(extract("Three.")).rejects.toThrow("not JSON");
  });

  test("complete for a restricted plugin, which never gets the key", async () => {
    const complete = async ({ api }) => {
      const simple = await api.sdk("simple-completion-runtime");
      const { model, auth } = await simple.prepareSimpleCompletionModelForAgent({ agentId: "main" });
      const context = { messages: [{ role: "user", content: "hi", timestamp: 0 }] };
      return [
        simple.extractAssistantText(await simple.completeWithPreparedSimpleCompletionModel({ model, context })),
        auth.apiKey,
      ];
    };
    expect(await trusted(complete)).toEqual(["you said: hi", "mock-model-key"]);
    expect(await restricted(complete)).toEqual(["you said: hi", null]);
    const requestAuth = ({ runtime }) =>
      runtime.modelAuth.getRuntimeAuthForModel({ model: { provider: "mock", id: "small" } });
    expect((await trusted(requestAuth)).apiKey).toBe("mock-model-key");
    await expect(restricted(requestAuth)).rejects.toThrow("is restricted");
  });

  test("are asked directly only by a plugin that may use the network", async () => {
    const ask = async ({ api, input }) => {
      const messages = [{ role: "user", content: "hi", timestamp: 0 }];
      const answer = await (await api.sdk("llm")).completeSimple(input, { messages }, { apiKey: "own" });
      return answer.errorMessage ?? answer.content[0].text;
    };
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    const own = {
      provider: "own",
      id: "m",
      api: "openai-completions",
      baseUrl: `${model.url}/v1`,
      input: ["text"],
      cost,
    };
    expect(await trusted(ask, own)).toBe("you said: hi");
    expect(await restricted(ask, own)).toContain("network");
  });
});

test("clean-ups run when a plugin is unloaded, in its own process too", async () => {
  const marks = [trusted, isolated].map((_, at) => path.join(home.root, `disposed-${at}`));
  for (const [at, probe] of [trusted, isolated].entries()) {
    await probe(({ api: { lifecycle }, input }) => {
      const { signal } = lifecycle;
      lifecycle.onDispose(() => signal.aborted && process.getBuiltinModule("node:fs").writeFileSync(input, ""));
    }, marks[at]);
  }
  await home.stop();
  await vi.waitFor(() => expect(marks.filter(existsSync)).toEqual(marks));
});
