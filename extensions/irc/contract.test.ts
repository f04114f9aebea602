import { installPluginContractCases } from "openclaw/plugin-sdk/testing";
import { it } from "vitest";

installPluginContractCases({ it, plugin: "irc", registers: { channels: ["irc"] } });
