import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({ it, plugin: "lobster", registers: { tools: ["lobster"], cliCommands: ["workflows"] } });
