import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({ it, plugin: "llm-task", registers: { tools: ["llm-task"] } });
