// The gateway's services, as a restricted plugin uses them through its `api`: what it gets, and where that ends.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";
import { outcomeOf, probe } from "./support.ts";

const model = await startModel();
let downloads = 0;
const site = await serve((_request, response) => response.end(String(++downloads)));
let home: Home;
afterAll(() => Promise.all([home.dispose(), model.close(), site.close()]));

/** With no `config` adapter, a channel is handed local files, which the gateway downloads for it. */
const channel = (id) => `globalThis.sent = [];
  const keep = async ({ text, mediaUrl, filePath }) => void sent.push([text, mediaUrl, filePath].filter(Boolean).join(" "));
  api.registerChannel({ plugin: { id: "${id}", outbound: { sendText: keep, sendMedia: keep } } });`;

const CHOOSES = `api.on("before_model_resolve", ({ prompt }) => prompt.includes(api.id) ? { modelOverride: "large" } : undefined);`;

beforeAll(async () => {
  home = await Home.create(model.config, { channels: { chat: { enabled: true }, wire: { enabled: true } } });
  const restricted = (id, register, manifest) => home.plugin(id, { register, manifest, openclaw: { permissions: [] } });
  restricted("chat", probe("chat") + channel("chat"), { channels: ["chat"] });
  restricted("chooser", probe("chooser") + CHOOSES);
  restricted("vendor", `api.registerProvider({ id: "vendor", catalog: { run: () => null } }); ${CHOOSES}`);
  home.plugin("notes", { register: probe("notes"), openclaw: { permissions: ["file-read", "file-write"] } });
  const painter = `api.registerImageGenerationProvider({ id: "studio", generate: async (request) =>
    ({ images: [{ buffer: Buffer.from(JSON.stringify({ ...request, cfg: undefined })), mimeType: "image/png" }] }) });`;
  home.plugin("trusted", { register: probe("trusted") + channel("wire") + painter });
  await home.start();
});

const attempt = (id, code) => outcomeOf(home, id, { code });
const outbound = (id) => `(await api.runtime.channel.outbound.loadAdapter("${id}"))`;

test("it waits for its own subagent, and for no other", async () => {
  const start = 'return (await api.runtime.subagent.run({ sessionKey: "errand", message: "hi" })).runId;';
  const wait = (runId) =>
    attempt("chooser", `return (await api.runtime.subagent.waitForRun({ runId: "${runId}" })).status;`);
  expect(await wait(await attempt("chooser", start))).toBe("ok");
  expect(await wait(await attempt("trusted", start))).toContain("another's subagent");
});

test("it has a picture drawn, without a say in where the request goes", async () => {
  const draw = `const { images } = await api.runtime.imageGeneration.generate({ prompt: "a cat", baseUrl: "elsewhere" });
    return images[0].buffer;`;
  expect(await attempt("chooser", draw)).toMatch(/^(?!.*elsewhere).*a cat/);
});

test("it chooses a turn's model, unless it could choose one of its own", async () => {
  await home.say("a question for chooser");
  expect(model.requests.at(-1).model).toBe("large");
  await home.say("a question for vendor");
  expect(model.requests.at(-1).model).toBe("small");
  await expect.poll(() => home.log).toContain("both provide models and ask them");
});

test("it sends on its own channel, and files only as far as its permissions go", async () => {
  await attempt("chat", `await ${outbound("chat")}.sendText({ to: "ann", text: "hello" });`);
  expect(await attempt("chat", "return sent.at(-1);")).toBe("hello");
  const sendFile = (mediaUrl) =>
    attempt("chat", `await ${outbound("chat")}.sendMedia({ to: "ann", mediaUrl: "${mediaUrl}" });`);
  expect(await sendFile(site.url)).toContain('\\"network\\" permission');
  expect(await sendFile("notes.md")).toContain('\\"file-read\\" permission');
  const onAnother = `await ${outbound("wire")}.sendText({ to: "ann", text: "hello" });`;
  expect(await attempt("chat", onAnother)).toContain("except by the message tool");
});

test("nothing is downloaded for a channel that has no network", async () => {
  await attempt("trusted", `await ${outbound("chat")}.sendMedia({ to: "ann", mediaUrl: "${site.url}/cat.png" });`);
  expect(await attempt("chat", "return sent.at(-1);")).toBe(`${site.url}/cat.png`);
  expect(downloads).toBe(0);
});

test("it keeps entries for its own sessions, and changes no other", async () => {
  const patch = (sessionKey) =>
    attempt(
      "notes",
      `const update = () => ({ thinkingLevel: "high" });
      return (await api.runtime.agent.session.patchSessionEntry({ sessionKey: "${sessionKey}", fallbackEntry: {}, update })).thinkingLevel;`,
    );
  expect(await patch("agent:main:plugin:notes:own")).toBe("high");
  expect(await patch("agent:main:main")).toContain("did not start");
});

test("its session store holds its own sessions, and no other", async () => {
  await home.say("hello", { user: "ann" });
  const list = `const { session } = api.runtime.agent;
    await api.runtime.agent.runEmbeddedAgent({ sessionKey: "listed", prompt: "hi" });
    return session.updateSessionStore(session.resolveStorePath(), Object.keys);`;
  expect(await attempt("trusted", list)).toContain("ann");
  const keys = (await attempt("notes", list)).split(",");
  expect(keys).toContain("agent:main:plugin:notes:listed");
  expect(keys.filter((key) => !key.startsWith("agent:main:plugin:notes:"))).toEqual([]);
});

test("it runs a heartbeat in its own session alone", async () => {
  const beat = (options) => attempt("notes", `return (await api.runtime.system.runHeartbeatOnce(${options})).status;`);
  expect(await beat('{ sessionKey: "own" }')).toMatch(/^(?:ran|skipped)$/);
  expect(await beat("{}")).toContain("the main session");
});

test("it is given no key for a model that is not its own", async () => {
  const ask =
    'return JSON.stringify(await api.runtime.modelAuth.getRuntimeAuthForModel({ model: { provider: "mock", id: "small" } }));';
  expect(await attempt("trusted", ask)).toContain("mock-model-key");
  expect(await attempt("notes", ask)).toContain("is restricted");
});
