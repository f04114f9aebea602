import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

const METHODS = ["initiate", "start", "continue", "speak", "end", "status", "history", "mock"];

installPluginContractCases({
  it,
  plugin: "voice-call",
  registers: {
    tools: ["voice_call"],
    cliCommands: ["voicecall"],
    services: ["voice-call"],
    gatewayMethods: METHODS.map((name) => `voicecall.${name}`),
  },
});
