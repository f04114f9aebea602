import { expect, it, onTestFinished, vi } from "vitest";
import { Home } from "../../test/support/home.ts";
import { Log } from "../core/log.ts";
import { openHost } from "../host/open.ts";
import { approvePairing, isPaired, requestPairing } from "./pairing.ts";

it("lets a code expire after an hour, and pairs with one account only", async () => {
  const home = await Home.create();
  const host = await openHost(home, new Log());
  onTestFinished(async () => {
    vi.useRealTimers();
    await host.scope.close();
    await home.dispose();
  });
  const sender = { channel: "chat", accountId: "work", senderId: "ann" };

  const first = await requestPairing(host, sender);
  vi.setSystemTime(Date.now() + 61 * 60_000);
  await expect(approvePairing(host, "chat", first.code)).rejects.toThrow("No request");
  const second = await requestPairing(host, sender);
  expect(second).toEqual({ created: true, code: expect.not.stringContaining(first.code) });

  await approvePairing(host, "chat", second.code);
  vi.setSystemTime(Date.now() + 61 * 60_000);
  await requestPairing(host, { ...sender, senderId: "bob" });
  expect([await isPaired(host, sender), await isPaired(host, { ...sender, accountId: "home" })]).toEqual([true, false]);
});
