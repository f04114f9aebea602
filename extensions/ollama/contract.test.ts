import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({ it, plugin: "ollama", registers: { providers: ["ollama"] } });
