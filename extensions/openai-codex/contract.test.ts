import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({ it, plugin: "openai-codex", registers: { providers: ["openai-codex"] } });
