import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createTestHost, installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import entry from "./index.ts";

/** A stand-in for the vendor, which answers with the key that it was sent. */
async function startVendor(): Promise<string> {
  const server = createServer((request, response) => {
    const choice = { delta: { content: `You sent ${request.headers.authorization}` }, finish_reason: "stop" };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it("answers through the vendor, with the key from the environment", async () => {
  vi.stubEnv("MY_PLUGIN_API_KEY", "a-key");
  const config = {
    models: { providers: { "my-plugin": { baseUrl: await startVendor() } } },
    agents: { defaults: { model: { primary: "my-plugin/large" } } },
  };
  const host = await createTestHost({ plugin: import.meta.dirname, entry, config });
  onTestFinished(host.close);
  expect(await host.send("Hi")).toEqual(["You sent Bearer a-key"]);
});

installPluginContractCases({ plugin: import.meta.dirname, registers: { providers: ["my-plugin"] } });
