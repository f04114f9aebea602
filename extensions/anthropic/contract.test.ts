import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({
  it,
  plugin: "anthropic",
  registers: { providers: ["anthropic"], mediaUnderstandingProviders: ["anthropic"] },
});
