import { createTestHost, installPluginContractCases, type TestHost } from "openclaw/plugin-sdk/testing";
import { afterEach, beforeEach, expect, it } from "vitest";
import entry from "./index.ts";

let host: TestHost;
beforeEach(async () => {
  host = await createTestHost({ plugin: import.meta.dirname, entry, pluginConfig: { greeting: "Howdy" } });
});
afterEach(() => host?.close());

it("greets as its config says", async () => {
  const { text } = await host.callTool("my_plugin_greet", { name: "world" });
  expect(text).toBe("Howdy, world!");
});

it("refuses a call without a name", async () => {
  await expect(host.callTool("my_plugin_greet", {})).rejects.toThrow("name");
});

it("serves the model in a conversation", async () => {
  host.model.script({ tool: "my_plugin_greet", params: { name: "world" } }, ({ lastText }) => `It says: ${lastText}`);
  expect(await host.send("Greet the world")).toEqual(["It says: Howdy, world!"]);
});

installPluginContractCases({ plugin: import.meta.dirname, registers: { tools: ["my_plugin_greet"] } });
