import { Type } from "@sinclair/typebox";
import fc from "fast-check";
import { createAccountListHelpers } from "openclaw/plugin-sdk/account-helpers";
import { createHybridChannelConfigAdapter } from "openclaw/plugin-sdk/channel-config-helpers";
import {
  buildChannelConfigSchema,
  buildMultiAccountChannelSchema,
  DmPolicySchema,
} from "openclaw/plugin-sdk/channel-config-schema";
import { normalizeAccountId, optionalStringEnum, readNumberParam, readStringParam } from "openclaw/plugin-sdk/core";
import { formatErrorMessage } from "openclaw/plugin-sdk/error-runtime";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
import { deliverTextOrMediaReply } from "openclaw/plugin-sdk/reply-payload";
import { retryAsync } from "openclaw/plugin-sdk/retry-runtime";
import { createLegacyPrivateNetworkDoctorContract } from "openclaw/plugin-sdk/runtime-doctor-migrations";
import { createPluginRuntimeStore } from "openclaw/plugin-sdk/runtime-store";
import { createPatchedAccountSetupAdapter } from "openclaw/plugin-sdk/setup";
import { markdownToIR, sanitizeAssistantVisibleText, stripMarkdown } from "openclaw/plugin-sdk/text-chunking";
import { sliceUtf16Safe } from "openclaw/plugin-sdk/text-utility-runtime";
import { z } from "openclaw/plugin-sdk/zod";
import { describe, expect, test } from "vitest";

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 300 });
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });

describe("entries", () => {
  test("an entry with no schema takes no config", () => {
    const { configSchema } = definePluginEntry({ id: "plain" });
    expect([{}, { stray: 1 }].map((config) => configSchema.safeParse(config).success)).toEqual([true, false]);
  });

  test("a runtime store throws its own message until it is set, and named stores are shared", () => {
    expect(createPluginRuntimeStore("too early").getRuntime).toThrow("too early");
    const [first, second] = [1, 2].map(() => createPluginRuntimeStore({ pluginId: "a", errorMessage: "unset" }));
    first.setRuntime("runtime");
    expect(second.getRuntime()).toBe("runtime");
  });

  test("a channel's zod schema checks its accounts, and becomes JSON Schema", () => {
    const { schema, runtime } = buildChannelConfigSchema(
      buildMultiAccountChannelSchema(z.object({ dmPolicy: DmPolicySchema.optional() })),
    );
    expect(schema.properties.dmPolicy.enum).toContain("pairing");
    expect(runtime.safeParse({ accounts: { work: { dmPolicy: "maybe" } } }).issues[0].path).toEqual([
      "accounts",
      "work",
      "dmPolicy",
    ]);
  });
});

describe("accounts", () => {
  const accounts = createAccountListHelpers("acme", { implicitDefaultAccount: { channelKeys: ["token"] } });
  const setup = createPatchedAccountSetupAdapter({ channelKey: "acme", buildPatch: ({ token }) => ({ token }) });
  const adapter = createHybridChannelConfigAdapter({
    sectionKey: "acme",
    listAccountIds: accounts.listAccountIds,
    defaultAccountId: accounts.resolveDefaultAccountId,
    resolveAccount: accounts.resolveAccountConfig,
    resolveAllowFrom: ({ allowFrom }) => allowFrom,
    formatAllowFrom: (list) => list.map(String),
    clearBaseFields: ["token"],
  });

  test("an account id is always safe as a key", () => {
    holds(
      fc.property(fc.oneof(fc.string(), fc.constant("__proto__")), (text) =>
        /^(?!__proto__$)[a-z0-9_][\w-]{0,63}$/.test(normalizeAccountId(text)),
      ),
    );
  });

  test("a second account inherits the channel's settings but not its name", () => {
    const first = { channels: { acme: { name: "Home", token: "one", allowFrom: [7] } } };
    const cfg = setup.applyAccountConfig({ cfg: first, accountId: "Work", input: { token: "two" } });
    expect(adapter.listAccountIds(cfg)).toEqual(["default", "work"]);
    expect(adapter.resolveAccount(cfg, "work")).toEqual({ enabled: true, token: "two", allowFrom: [7] });
    expect(adapter.resolveAllowFrom({ cfg, accountId: "work" })).toEqual(["7"]);
    expect(first.channels.acme).toEqual({ name: "Home", token: "one", allowFrom: [7] });
  });

  test("edits find an account however the config spells it, and leave the others alone", () => {
    const cfg = { channels: { acme: { token: "one", accounts: { Work: { token: "two" } } } } };
    expect(adapter.setAccountEnabled({ cfg, accountId: "work", enabled: false }).channels.acme.accounts).toEqual({
      Work: { token: "two", enabled: false },
    });
    expect(adapter.deleteAccount({ cfg, accountId: "work" }).channels.acme).toEqual({ token: "one" });
    expect(adapter.deleteAccount({ cfg, accountId: "default" }).channels.acme).toEqual({
      accounts: { Work: { token: "two" } },
    });
  });

  test("a renamed setting moves, and a value in its new place wins", () => {
    const kept = { allowPrivateNetwork: true, network: { dangerouslyAllowPrivateNetwork: false } };
    const cfg = { channels: { acme: { allowPrivateNetwork: true, accounts: { work: kept } } } };
    const { config, changes } = createLegacyPrivateNetworkDoctorContract({
      channelKey: "acme",
    }).normalizeCompatibilityConfig({ cfg });
    expect(config.channels.acme).toEqual({
      network: { dangerouslyAllowPrivateNetwork: true },
      accounts: { work: { network: kept.network } },
    });
    expect(changes).toHaveLength(2);
  });
});

describe("tools", () => {
  test("parameters are read under either spelling, and a required one is named", () => {
    expect(readStringParam({ message_id: " 7 " }, "messageId")).toBe("7");
    expect(readNumberParam({ days: "3 days" }, "days", { strict: true })).toBeUndefined();
    expect(() => readStringParam({ to: " " }, "to", { required: true })).toThrow("to required");
  });

  test("an optional enum is optional to TypeBox", () => {
    const schema = Type.Object({ text: Type.String(), mood: optionalStringEnum(["calm", "keen"]) });
    expect(JSON.parse(JSON.stringify(schema))).toMatchObject({
      required: ["text"],
      properties: { mood: { enum: ["calm", "keen"] } },
    });
  });
});

describe("text", () => {
  test("a slice never holds half of a character", () => {
    const index = fc.integer({ min: -20, max: 40 });
    holds(
      fc.property(textOf("a", "😀"), index, index, (text, start, end) =>
        sliceUtf16Safe(text, start, end).isWellFormed(),
      ),
    );
  });

  test("reasoning is taken out of a reply, but not out of its code", () => {
    expect(
      sanitizeAssistantVisibleText("<think>try `x`</think>Write `<think>` first.\n```\n<think>a</think>\n```"),
    ).toBe("Write `<think>` first.\n```\n<think>a</think>\n```");
    expect(sanitizeAssistantVisibleText("Done.<thinking>cut of")).toBe("Done.");
    holds(
      fc.property(
        textOf("a", " ", "`", "```", "\n", "~~~", "<b>"),
        (text) => sanitizeAssistantVisibleText(text) === text.trim(),
      ),
    );
  });

  test("Markdown becomes plain text that keeps its words and addresses", () => {
    expect(
      stripMarkdown(
        "# Plan\n\n1. **Read** [this](https://example.org) & snake_case_name\n   - `a < b`\n2. Rest\n\nBye",
      ),
    ).toBe("Plan\n\n1. Read this (https://example.org) & snake_case_name\n  • a < b\n2. Rest\n\nBye");
  });

  test("the spans of Markdown lie inside its text", () => {
    const markdown = textOf("a", " ", "*", "_", "`", "\n", "- ", "> ", "[a](b)", "|", "#");
    holds(
      fc.property(markdown, (source) => {
        const { text, styles, links } = markdownToIR(source);
        return [...styles, ...links].every(({ start, end }) => start >= 0 && start <= end && end <= text.length);
      }),
    );
  });

  test("an error shows its causes and hides credentials", () => {
    const cause = Object.assign(new Error("GET /send?access_token=abc123def&to=7 with Bearer abcdefgh12345"), {
      code: "EPIPE",
    });
    expect(formatErrorMessage(new Error("Send failed", { cause }))).toBe(
      "Send failed | GET /send?access_token=***&to=7 with Bearer *** | EPIPE",
    );
  });
});

describe("sending", () => {
  test("the text goes with the first file only", async () => {
    const sent = [];
    const delivery = {
      text: "Look",
      sendText: async (text) => sent.push(text),
      sendMedia: async (media) => sent.push(media),
    };
    expect(await deliverTextOrMediaReply({ ...delivery, payload: { mediaUrls: ["a.png", "", "b.png"] } })).toBe(
      "media",
    );
    expect(sent).toEqual([{ mediaUrl: "a.png", caption: "Look" }, { mediaUrl: "b.png" }]);
  });

  test("a retry waits longer each time, or as long as the server asks, and gives up with the last error", async () => {
    const waits = [];
    const errors = [{}, {}, { afterMs: 5000 }, { last: true }];
    const options = {
      attempts: 4,
      minDelayMs: 100,
      retryAfterMs: ({ afterMs }) => afterMs,
      sleep: async (ms) => waits.push(ms),
    };
    await expect(retryAsync(() => Promise.reject(errors.shift()), options)).rejects.toEqual({ last: true });
    expect(waits).toEqual([100, 200, 5000]);
  });
});
