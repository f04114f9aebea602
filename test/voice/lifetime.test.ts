import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "vitest";
import { linesOf, startExchange, voiceConfig } from "./support/exchange.ts";
import { THEIR_NUMBER } from "./support/phone.ts";

let exchange;
afterEach(() => exchange.dispose());

const endOf = (callId) => expect.poll(async () => (await exchange.status(callId)).endReason);

test("a call goes on after a restart, and one past the maximum length is ended without dialling", async () => {
  exchange = await startExchange("twilio", { maxConcurrentCalls: 2 });
  const { home, carrier } = exchange;
  const [answered, ringing] = [await exchange.dial("Hello"), await exchange.dial("Hello")];
  await answered.phone.pickUp();
  await home.stop();
  await exchange.start();
  await answered.phone.say("still here");
  await expect.poll(() => answered.phone.heard).toEqual(["Hello", "you said: still here"]);
  // This waits for the call's last words to be stored.
  await exchange.act("status");

  await home.stop("SIGKILL");
  home.configure(voiceConfig({ maxDurationSeconds: 1 }));
  await sleep(1000);
  await exchange.start();
  expect(await exchange.status(ringing.callId)).toMatchObject({ state: "ended", endReason: "no-answer" });
  const call = await exchange.status(answered.callId);
  expect(call).toMatchObject({ state: "ended", endReason: "timeout" });
  expect(linesOf(call)).toEqual(["bot: Hello", "user: still here", "bot: you said: still here"]);
  expect(carrier.phones).toHaveLength(2);
  await expect(exchange.dial("Their places are free again")).resolves.toBeDefined();
});

test("no more calls run at once than the limit, and each ends at the maximum length", async () => {
  exchange = await startExchange("twilio", { maxConcurrentCalls: 2, maxDurationSeconds: 3, inboundPolicy: "open" });
  const attempts = await Promise.allSettled([1, 2, 3, 4].map(() => exchange.dial("Hello")));
  expect(attempts.filter(({ reason }) => /limit of 2 calls/.test(reason))).toHaveLength(2);
  const phones = [...exchange.carrier.phones];
  expect(phones).toHaveLength(2);
  await Promise.all(phones.map((phone) => phone.pickUp()));
  expect((await exchange.ringIn(THEIR_NUMBER)).isUp).toBe(false);

  for (const { value } of attempts.filter(({ value }) => value)) await endOf(value.callId).toBe("timeout");
  expect(phones.map(({ isUp }) => isUp)).toEqual([false, false]);
});

test("the reaper ends a call that the carrier never reports on, even if the carrier is down", async () => {
  exchange = await startExchange("plivo", { staleCallReaperSeconds: 2 });
  const { callId } = await exchange.dial("Hello", "notify");
  exchange.carrier.failure = [503, { error: "down" }];
  await expect(exchange.act("end", { callId })).rejects.toThrow("HTTP 503");
  await endOf(callId).toBe("stale");
  expect((await exchange.status(callId)).warning).toContain("did not hang up");
});
