import { afterAll, beforeAll, expect, it } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";
import { installPigeon } from "./pigeon.ts";
import { overWebhook, storm } from "./storm.ts";

let home, model, pigeon;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, { channels: { pigeon: { token: "t", dmPolicy: "open" } } });
  pigeon = await installPigeon(home);
  home.plugin("bank", { register: toolSource("pay", 'console.log("paying"); await new Promise(() => {});') });
  home.plugin("stall", {
    register: `api.on("message_sending", async ({ content }) => {
      if (!process.env.STALL || !content.includes(process.env.STALL)) return;
      console.log("stalling at " + process.env.STALL);
      await new Promise(() => {});
    });`,
  });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  for (const server of [model, pigeon]) server.close();
});

/** The webhook's request dies with the gateway. */
const post = (...message) => void pigeon.say(...message).catch(() => {});

async function ask(method) {
  const operator = await home.connect();
  return operator.call(method).finally(operator.close);
}

/** Restarts with a hook that keeps a reply with this text from the outbox, after its turn has been stored. */
async function killAtReply(text, config, write) {
  const usual = home.config;
  await home.stop();
  home.configure(config);
  home.env.STALL = text;
  await home.start();
  await write();
  await expect.poll(() => home.log).toContain(`stalling at ${text}`);
  await home.stop("SIGKILL");
  delete home.env.STALL;
  model.script = undefined;
  home.config = usual;
  home.configure();
  await home.start();
}
const lastConversation = () => model.requests.at(-1).messages.slice(1).map(textIn);

it("sends the stored answer of a turn that was killed before its message was closed", async () => {
  model.script = () => ({ text: "stored answer" });
  await killAtReply("stored answer", { messages: { inbound: { debounceMs: 1000 } } }, () => {
    for (const text of ["ping", "ping"]) post("cy", text);
  });
  await pigeon.say("cy", "next");
  expect(pigeon.textsTo("cy")).toEqual(["stored answer", "you said: next"]);
  expect(lastConversation()).toEqual(["ping\nping", "stored answer", "next"]);
});

it("leaves nothing of a failed attempt in the transcript when the message is answered again", async () => {
  model.script = () => new Promise(() => {});
  await killAtReply("Sorry", { agents: { defaults: { timeoutSeconds: 1 } } }, () => post("di", "question"));
  await pigeon.say("di", "next");
  expect(lastConversation()).toEqual(["question", "you said: question", "next"]);
});

it.each(["SIGKILL", "SIGTERM"])(
  "answers what was queued behind a slow turn after a %s, in order and once",
  async (signal) => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    model.script = () => held;
    for (const [index, text] of ["slow", "second", "third"].entries()) {
      post(signal, text, text);
      await expect.poll(async () => (await ask("channels.status")).queue.inbound).toBe(index + 1);
    }
    const stopped = home.stop(signal);
    // A gateway outlives its killed supervisor by a moment, in which it could start a send and leave it uncertain.
    if (signal === "SIGKILL") await stopped;
    release();
    await stopped;
    await home.start();
    await pigeon.say(signal, "second", "second");
    await pigeon.say(signal, "fourth");
    expect(pigeon.textsTo(signal)).toEqual(["slow", "second", "third", "fourth"].map((text) => `you said: ${text}`));
    const asked = model.requests.at(-1).messages.filter(({ role }) => role === "user");
    expect(asked.map(textIn)).toEqual(["slow", "second", "third", "fourth"]);
  },
);

it("reports a send and a tool call that were cut off, and repeats neither", async () => {
  pigeon.answers.push({ hang: true });
  post("ann", "accepted");
  post("bob", "use pay {}");
  await expect.poll(() => [pigeon.textsTo("ann").length, home.log.includes("paying")]).toEqual([1, true]);
  for (const _ of [1, 2]) {
    await home.stop("SIGKILL");
    await home.start();
    // A kill while this notice is being sent would rightly make it uncertain too.
    await expect.poll(() => pigeon.textsTo("bob")).toHaveLength(1);
    await expect
      .poll(async () => (await ask("channels.status")).queue)
      .toEqual({ inbound: 0, outbound: 0, undelivered: 2 });
  }
  expect(pigeon.textsTo("ann")).toEqual(["you said: accepted"]);
  expect(pigeon.textsTo("bob")).toEqual([expect.stringContaining("interrupted")]);
  expect(home.log.match(/paying/g)).toHaveLength(1);
  const { messages } = await ask("message.undelivered");
  expect(messages.map(({ chatId, state }) => `${chatId} ${state}`).sort()).toEqual([
    "ann uncertain",
    "bob interrupted",
  ]);
});

it("answers every message once and in order through a storm of kills, or reports its send as uncertain", async () => {
  const tally = await storm(
    home,
    overWebhook(pigeon.say, () => pigeon.sent),
    { senders: 8, each: 15, kills: 3 },
  );
  expect(tally).toMatchObject({ repeated: 0, outOfOrder: 0, vanished: 0 });
  expect(tally.uncertain).toBeLessThanOrEqual(8 * 3);
});
