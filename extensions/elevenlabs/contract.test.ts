import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({
  it,
  plugin: "elevenlabs",
  registers: { speechProviders: ["elevenlabs"], mediaUnderstandingProviders: ["elevenlabs"] },
});
