import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({
  it,
  plugin: "memory-core",
  registers: { tools: ["memory_search", "memory_get"], cliCommands: ["memory"] },
});
