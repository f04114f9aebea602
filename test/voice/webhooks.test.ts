import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { linesOf, startExchange } from "./support/exchange.ts";
import { THEIR_NUMBER } from "./support/phone.ts";

const PUBLIC_URL = "https://voice.example:8443/hook";

/** The status of a callback that was signed for `url` and comes with these further headers. */
async function statusOf({ carrier }, url, headers = {}, body = "CallSid=CA1&CallStatus=completed") {
  const signature = carrier.dialect.sign(url, { CallSid: "CA1", CallStatus: "completed" });
  return (await carrier.deliver({ url, headers: { ...signature, ...headers }, body })).status;
}

describe("behind a proxy on this machine", () => {
  let exchange;
  beforeAll(async () => {
    exchange = await startExchange("twilio", {
      ...{ publicUrl: PUBLIC_URL, streaming: { enabled: true } },
      webhookSecurity: { allowedHosts: ["other.example"] },
    });
  });
  afterAll(() => exchange.dispose());

  test("a signature counts with the port and without, but not for a changed body", async () => {
    expect(await statusOf(exchange, PUBLIC_URL)).toBe(200);
    expect(await statusOf(exchange, "https://voice.example/hook")).toBe(200);
    expect(await statusOf(exchange, PUBLIC_URL, {}, "CallSid=CA2&CallStatus=completed")).toBe(403);
  });

  test("a forwarded host counts only if it is allowed", async () => {
    const via = (host) => statusOf(exchange, `https://${host}/voice/webhook`, { "x-forwarded-host": host });
    expect([await via("other.example"), await via("third.example")]).toEqual([200, 403]);
  });

  test("other paths and large bodies are refused", async () => {
    expect(await statusOf(exchange, "https://voice.example/elsewhere")).toBe(404);
    expect(await statusOf(exchange, PUBLIC_URL, {}, "a".repeat(70_000))).toBe(413);
  });

  test("inbound calls are off until the config turns them on", async () => {
    expect(await exchange.ringIn(THEIR_NUMBER, PUBLIC_URL)).toMatchObject({ isUp: false, heard: [] });
  });

  test("without a speech provider, the carrier's voice speaks and the call says why", async () => {
    const { callId, phone } = await exchange.dial("Ding\u0007dong");
    await phone.pickUp();
    expect(phone.heard).toEqual(["Ding dong"]);
    expect((await exchange.status(callId)).warning).toMatch(/not streamed.*speech/);
  });

  test("a slow reply of the agent's is not spoken over a question", async () => {
    const { callId, phone } = await exchange.dial("Hello");
    await phone.pickUp();
    let reply;
    exchange.model.script = () => new Promise((resolve) => (reply = resolve));
    await phone.say("hi");
    await expect.poll(() => reply).toBeDefined();
    const asking = exchange.act("continue", { callId, message: "When?" });
    await expect.poll(() => phone.heard).toContain("When?");
    exchange.model.script = undefined;
    reply({ text: "Too late" });
    // A session's turns run one at a time, so this one ends after the slow one.
    const next = await exchange.dial("Hello again");
    await next.phone.pickUp();
    await next.phone.say("hi");
    await expect.poll(() => next.phone.heard).toContain("you said: hi");
    await phone.say("six");
    expect((await asking).transcript).toBe("six");
    expect(phone.heard).toEqual(["Hello", "When?"]);
  });

  test("a late answer to an earlier question does not answer the next", async () => {
    const { callId, phone } = await exchange.dial("First?");
    await phone.pickUp();
    const earlier = /action="(.*?)"/.exec(phone.scripts.at(-1))[1].replaceAll("&amp;", "&");
    const asking = exchange.act("continue", { callId, message: "Second?" });
    await expect.poll(() => phone.heard).toContain("Second?");
    await phone.post(phone.webhook(earlier, { SpeechResult: "late" }));
    await phone.say("timely");
    expect((await asking).transcript).toBe("timely");
    expect(linesOf(await exchange.status(callId))).toContain("user: late");
  });
});

describe("without a public address", () => {
  let exchange;
  beforeAll(async () => {
    const webhookSecurity = { trustForwardingHeaders: true, trustedProxyIPs: ["192.0.2.1"] };
    exchange = await startExchange("twilio", { webhookSecurity, publicUrl: undefined });
  });
  afterAll(() => exchange.dispose());

  test("forwarding headers from anyone but a trusted proxy are ignored", async () => {
    const forwarded = { "x-forwarded-host": "other.example", "x-forwarded-proto": "https" };
    expect(await statusOf(exchange, "https://other.example/voice/webhook", forwarded)).toBe(403);
    expect(await statusOf(exchange, exchange.webhookUrl, forwarded)).toBe(200);
  });

  test("Twilio still delivers a notification, and a conversation says what it needs", async () => {
    const { callId, phone } = await exchange.dial("Fish & chips", "notify");
    expect(phone.twiml).toBe('<Response><Say language="en-US">Fish &amp; chips</Say></Response>');
    expect((await exchange.status(callId)).endReason).toBe("handed-over");
    await expect(exchange.dial("Hello")).rejects.toThrow("publicUrl");
    expect(exchange.carrier.phones).toHaveLength(1);
  });
});

describe.each(["twilio", "plivo"])("a webhook of %s that comes again", (provider) => {
  let exchange;
  beforeAll(async () => {
    exchange = await startExchange(provider);
  });
  afterAll(() => exchange.dispose());

  test("has no effect when it is spelled another way that its signature also fits", async () => {
    const { callId, phone } = await exchange.dial("Hello");
    await phone.pickUp();
    await phone.say("apples");
    await expect.poll(() => phone.heard.at(-1)).toBe("you said: apples");
    const genuine = phone.webhooks.findLast(({ body }) => body.includes("apples"));
    for (const body of [genuine.body.replace("Direction=o", "Directiono="), `${genuine.body}&CallStatus=in-progress`]) {
      await exchange.carrier.deliver({ ...genuine, body });
    }
    expect(linesOf(await exchange.status(callId))).toEqual(["bot: Hello", "user: apples", "bot: you said: apples"]);
  });

  test("is not told what is being said, and the carrier's own retry still is", async () => {
    const { phone } = await exchange.dial("The code is 1234");
    const answered = phone.webhook(phone.answerUrl);
    await exchange.carrier.deliver(answered);
    expect((await exchange.carrier.deliver(answered)).text).not.toContain("The code");
    await phone.pickUp();
    expect(phone.heard).toEqual(["The code is 1234"]);
  });
});
