import { TelnyxWebhook } from "telnyx/lib/webhooks";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { textIn } from "../support/mock-model.ts";
import { CARRIERS, linesOf, startExchange } from "./support/exchange.ts";
import { OUR_NUMBER, THEIR_NUMBER } from "./support/phone.ts";

describe.each(CARRIERS)("%s", (provider) => {
  let exchange;
  beforeAll(async () => {
    exchange = await startExchange(provider, { inboundPolicy: "allowlist", allowFrom: [THEIR_NUMBER] });
  });
  afterEach(() => expect(exchange.carrier.faults).toEqual([]));
  afterAll(() => exchange.dispose());

  const endOf = (callId) => expect.poll(async () => (await exchange.status(callId)).endReason);

  test("carries a whole two-way call", async () => {
    const { callId, phone } = await exchange.dial("Is Friday good?");
    expect(phone).toMatchObject({ from: OUR_NUMBER, to: THEIR_NUMBER });
    await phone.ring();
    expect((await exchange.status(callId)).state).toBe("ringing");
    const asking = exchange.act("continue", { callId, message: "Say yes or no." });
    await phone.pickUp();
    await expect.poll(() => phone.heard).toEqual(["Is Friday good?", "Say yes or no."]);
    await phone.say("yes");
    expect(await asking).toEqual({ success: true, transcript: "yes" });

    await phone.say("yes");
    await expect.poll(() => phone.heard.at(-1)).toBe("you said: yes");
    expect(textIn(exchange.model.requests.at(-1).messages[0])).toContain("Is Friday good?");
    await exchange.act("speak", { callId, message: "Goodbye." });
    await exchange.act("end", { callId });

    const call = await exchange.status(callId);
    expect(phone.isUp).toBe(false);
    expect(call).toMatchObject({ state: "ended", endReason: "hangup-bot", providerCallId: phone.id });
    expect(linesOf(call)).toEqual([
      ...["bot: Is Friday good?", "bot: Say yes or no.", "user: yes"],
      ...["user: yes", "bot: you said: yes", "bot: Goodbye."],
    ]);
  });

  test("a notify call says its message as plain text and hangs up", async () => {
    const message = `Tom & "Jerry" </Say></Speak><Dial>+15550009999</Dial> 你好`;
    const { callId, phone } = await exchange.dial(message, "notify");
    await expect(exchange.act("continue", { callId, message: "Well?" })).rejects.toThrow("does not listen");
    await phone.pickUp();
    await endOf(callId).toBe("completed");
    expect(phone).toMatchObject({ heard: [message], isUp: false });
  });

  test("a call that still rings can be ended, and a busy line is reported", async () => {
    const ringing = await exchange.dial("Hello");
    await exchange.act("end", { callId: ringing.callId });
    expect(ringing.phone.isUp).toBe(false);

    const { callId, phone } = await exchange.dial("Hello");
    const asking = expect(exchange.act("continue", { callId, message: "Well?" })).rejects.toThrow("ended (busy)");
    await exchange.status(callId);
    await phone.hangUp("busy");
    await asking;
  });

  test("the agent answers an allowed caller, and remembers them on their next call", async () => {
    for (const words of ["my dog is called Rex", "what is my dog called"]) {
      const phone = await exchange.ringIn(THEIR_NUMBER);
      await expect.poll(() => phone.heard).toEqual(["Hello. How can I help?"]);
      await phone.say(words);
      await expect.poll(() => phone.heard.at(-1)).toBe(`you said: ${words}`);
      await phone.hangUp();
    }
    const history = JSON.stringify(exchange.model.requests.at(-1).messages);
    expect(exchange.model.requests.at(-1).tools ?? []).toEqual([]);
    expect(history).toContain("Rex");
    expect(history).not.toContain("you said: yes");
    expect((await exchange.act("status")).calls).toEqual([]);
  });

  test.each(["+15550009999", "+115550005678", "anonymous"])("the caller %s is refused", async (from) => {
    const phone = await exchange.ringIn(from);
    await expect.poll(() => phone.isUp).toBe(false);
    expect(phone.heard).toEqual([]);
    expect((await exchange.act("history", { last: 1 })).calls).toMatchObject([{ endReason: "refused" }]);
  });

  test("a webhook that is unsigned or changed is refused, and a replay does nothing", async () => {
    const { callId, phone } = await exchange.dial("Hello");
    await phone.pickUp();
    await expect.poll(() => phone.heard).toEqual(["Hello"]);
    await phone.say("apples");
    await expect.poll(() => phone.heard.at(-1)).toBe("you said: apples");
    const genuine = phone.webhooks.findLast(({ body }) => body.includes("apples"));
    const { deliver } = exchange.carrier;

    expect((await deliver({ ...genuine, headers: {} })).status).toBe(403);
    expect((await deliver({ ...genuine, body: genuine.body.replace("apples", "pears") })).status).toBe(403);
    for (const webhook of [...phone.webhooks]) expect((await deliver(webhook)).status).toBe(200);
    expect(linesOf(await exchange.status(callId))).toEqual(["bot: Hello", "user: apples", "bot: you said: apples"]);
    await phone.hangUp();
  });

  test("events after the end neither revive a call nor dial again", async () => {
    const { callId, phone } = await exchange.dial("Hello");
    const dialled = exchange.carrier.phones.length;
    await phone.reportEnd();
    await phone.ring();
    await phone.pickUp();
    expect(await exchange.status(callId)).toMatchObject({ state: "ended", transcript: [] });
    expect(phone).toMatchObject({ heard: [], isUp: false });
    expect(exchange.carrier.phones).toHaveLength(dialled);
  });

  test("a replayed inbound call does not ring again", async () => {
    const phone = await exchange.ringIn(THEIR_NUMBER);
    await expect.poll(() => phone.heard).toHaveLength(1);
    await phone.hangUp();
    await exchange.carrier.deliver(phone.webhooks[0]);
    expect((await exchange.act("status")).calls).toEqual([]);
  });

  test("a hang-up that overtakes its own ring leaves no call", async () => {
    const { carrier } = exchange;
    const { deliver } = carrier;
    carrier.deliver = async () => ({ status: 502, text: "" });
    const phone = await exchange.ringIn(THEIR_NUMBER);
    await phone.hangUp();
    carrier.deliver = deliver;
    expect(phone.webhooks).toHaveLength(2);
    for (const webhook of phone.webhooks.toReversed()) expect((await deliver(webhook)).status).toBe(200);
    expect((await exchange.act("status")).calls).toEqual([]);
  });

  test("a refusal by the carrier is reported, and not tried again", async () => {
    const { carrier } = exchange;
    const before = carrier.requests.length;
    carrier.failure = [500, { message: "out of lines" }];
    await expect(exchange.dial("Hello")).rejects.toThrow(/HTTP 500.*out of lines/);
    carrier.failure = undefined;
    expect(carrier.requests).toHaveLength(before + 1);
    expect((await exchange.act("history", { last: 1 })).calls).toMatchObject([{ endReason: "failed" }]);
  });

  if (provider === "telnyx") {
    test("judges signatures and their age as Telnyx's SDK does", async () => {
      const { phone } = await exchange.dial("Hello");
      const sdk = new TelnyxWebhook(exchange.carrier.dialect.settings.publicKey);
      const verdicts = [];
      for (const ageSeconds of [0, 240, 400, -400]) {
        const webhook = phone.webhook("call.cost", {}, Math.floor(Date.now() / 1000) - ageSeconds);
        const [{ status }] = await Promise.allSettled([sdk.verify(webhook.body, webhook.headers)]);
        verdicts.push(`${status} ${(await exchange.carrier.deliver(webhook)).status}`);
      }
      expect(verdicts).toEqual(["fulfilled 200", "fulfilled 200", "rejected 403", "rejected 403"]);
    });
  }
});
