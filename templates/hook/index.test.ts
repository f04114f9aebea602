import { createTestHost, installPluginContractCases, type TestHost } from "openclaw/plugin-sdk/testing";
import { afterEach, beforeEach, expect, it } from "vitest";
import entry from "./index.ts";

let host: TestHost;
beforeEach(async () => {
  host = await createTestHost({
    plugin: import.meta.dirname,
    entry,
    pluginConfig: { blockedTools: ["write"], signature: "-- bot" },
  });
});
afterEach(() => host?.close());

it("signs replies", async () => {
  host.model.script("Hello.");
  expect(await host.send("Hi")).toEqual(["Hello.\n-- bot"]);
});

it("tells the model why a tool is blocked", async () => {
  host.model.script({ tool: "write", params: { path: "note.txt", content: "Milk" } }, "I could not.");
  await host.send("Note that down");
  expect(host.model.requests[1]?.lastText).toContain("write is not allowed here.");
});

installPluginContractCases({ plugin: import.meta.dirname, registers: { hooks: ["before_tool_call"] } });
