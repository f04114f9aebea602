import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({
  it,
  plugin: "openai",
  registers: {
    providers: ["openai"],
    speechProviders: ["openai"],
    mediaUnderstandingProviders: ["openai"],
    imageGenerationProviders: ["openai"],
    embeddingProviders: ["openai"],
  },
});
