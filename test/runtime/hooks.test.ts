import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { HOOK_NAMES, NAMED_EVENTS } from "../../src/dialects/openclaw/hook-names.ts";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, receive } from "./probe.ts";

const LISTENER = `
  ${CHAT_CHANNEL}
  const note = (name) => () => void (seen.push(name), api.logger.info("fired " + name + "."));
  for (const name of ${JSON.stringify(Object.keys(HOOK_NAMES))}) api.on(name, note(name));
  for (const name of ${JSON.stringify(NAMED_EVENTS)}) api.registerHook(name, note(name));
  api.registerTool({ name: "noop", execute: () => "done" });
  api.registerCommand({ name: "bind", requireAuth: false, handler: async (ctx) => (await ctx.requestConversationBinding()).status });
  api.registerMediaUnderstandingProvider({ id: "ears", transcribeAudio: async () => ({ text: "heard" }) });`;

const OF_EVERY_TURN =
  `before_model_resolve agent_turn_prepare before_prompt_build before_agent_start before_agent_run llm_input
  model_call_started model_call_ended before_tool_call after_tool_call tool_result_persist before_message_write
  before_agent_finalize llm_output agent_end`.split(/\s+/);
const OF_EVERY_MESSAGE = `message_received message:received message:preprocessed before_dispatch before_agent_reply
  reply_payload_sending message_sending message_sent message:sent`.split(/\s+/);

const PROMPT = "use noop {}";

let home;
let model;
let probe;
let client;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, { channels: { chat: {} }, tools: { exec: { security: "full", ask: "off" } } });
  probe = addProbe(home, { register: LISTENER });
  writeFiles(home.stateDir, { "media/note.ogg": "sound" });
  await home.start();
  client = await home.connect();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test.each([
  ["HTTP", () => home.say(PROMPT), OF_EVERY_MESSAGE],
  ["the WebSocket", () => client.call("agent", { message: PROMPT }), OF_EVERY_MESSAGE],
  ["a channel", () => probe(receive, { from: "ann", text: PROMPT }), OF_EVERY_MESSAGE],
  ["a plugin", () => probe(({ runtime, input }) => runtime.agent.runEmbeddedAgent({ prompt: input }), PROMPT), []],
  ["a subagent", () => probe(({ runtime, input }) => runtime.subagent.run({ task: input }), PROMPT), []],
  ["a heartbeat", () => probe(({ runtime }) => runtime.system.runHeartbeatOnce()), []],
])("a turn from %s fires every hook of a turn", async (_way, start, more) => {
  model.script = ({ messages }) => (messages.at(-1).role === "tool" ? { text: "done" } : { tool: "noop", args: "{}" });
  await probe(({ seen }) => seen.splice(0));
  await start();
  await expect.poll(() => probe(({ seen }) => seen)).toEqual(expect.arrayContaining([...OF_EVERY_TURN, ...more]));
});

test("every hook that a plugin may listen for fires", async () => {
  model.script = ({ tools }) => (tools ? undefined : { text: "A summary." });
  const said = [
    'use exec {"command":"true"}',
    'use sessions_spawn {"task":"x"}',
    "/model mock/large",
    "/compact",
    "/stop",
    "/new",
    "/reset",
  ];
  for (const text of said) {
    await home.say(text, { user: "all" });
    if (text.includes("spawn")) await expect.poll(() => home.log).toContain("fired subagent_delivery_target.");
  }
  await probe(receive, {
    from: "ann",
    text: "",
    MediaPath: path.join(home.stateDir, "media/note.ogg"),
    MediaType: "audio/ogg",
  });
  await probe(({ runtime }) => runtime.channel.pairing.upsertPairingRequest({ channel: "chat", id: "stranger" }));

  await probe(receive, { from: "ben", text: "/bind" });
  await expect.poll(async () => (await client.call("approvals.list", {})).approvals).toHaveLength(1);
  const { approvals } = await client.call("approvals.list", {});
  await home.say(`/approve ${approvals[0].id}`);
  await expect
    .poll(() => probe(receive, { from: "ben", text: "hello" }).then(() => home.log))
    .toContain("fired inbound_claim.");

  await home.stop();
  expect([...Object.keys(HOOK_NAMES), ...NAMED_EVENTS].filter((name) => !home.log.includes(`fired ${name}.`))).toEqual(
    [],
  );
});
