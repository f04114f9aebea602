import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({
  it,
  plugin: "google",
  registers: { providers: ["google"], mediaUnderstandingProviders: ["google"] },
});
