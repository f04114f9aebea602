import { createTestHost, installPluginContractCases, type TestHost } from "openclaw/plugin-sdk/testing";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { postMessage } from "./client.ts";
import entry from "./index.ts";

vi.mock("./client.ts");

const config = { channels: { "my-plugin": { token: "a-token", webhookSecret: "a-secret", allowFrom: ["friend"] } } };

let host: TestHost;
beforeEach(async () => {
  vi.clearAllMocks();
  host = await createTestHost({ plugin: import.meta.dirname, entry, config });
});
afterEach(() => host?.close());

const deliver = (from: string, secret = "a-secret") =>
  host.fetch("/my-plugin/webhook", {
    method: "POST",
    headers: { "x-webhook-secret": secret },
    body: JSON.stringify({ id: "1", from, text: "Hi" }),
  });

it("answers a sender who is allowed", async () => {
  host.model.script("Hello.");
  await deliver("friend");
  await vi.waitFor(() => expect(postMessage).toHaveBeenCalledWith("a-token", "friend", "Hello."), 10_000);
});

it("asks a stranger to pair", async () => {
  await deliver("stranger");
  await vi.waitFor(
    () => expect(postMessage).toHaveBeenCalledWith("a-token", "stranger", expect.stringContaining("pairing")),
    10_000,
  );
  expect(host.model.requests).toEqual([]);
});

it("refuses a request without the secret", async () => {
  expect((await deliver("friend", "a-guess")).status).toBe(401);
});

installPluginContractCases({
  plugin: import.meta.dirname,
  config,
  registers: { channels: ["my-plugin"], httpRoutes: ["/my-plugin/webhook"] },
});
