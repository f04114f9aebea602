import fc from "fast-check";
import { resolveStableChannelMessageIngress } from "openclaw/plugin-sdk/channel-ingress-runtime";
import { resolveDmGroupAccessWithCommandGate } from "openclaw/plugin-sdk/channel-policy";
import { isHttpsUrlAllowedByHostnameSuffixAllowlist } from "openclaw/plugin-sdk/ssrf-policy";
import {
  createAuthRateLimiter,
  createFixedWindowRateLimiter,
  resolveRequestClientIp,
} from "openclaw/plugin-sdk/webhook-ingress";
import { describe, expect, test } from "vitest";

const decide = (facts) =>
  resolveStableChannelMessageIngress({
    channelId: "acme",
    accountId: "default",
    subject: { stableId: "ann" },
    conversation: { kind: "direct" },
    ...facts,
  });
const admissionOf = async (facts) => (await decide(facts)).ingress.admission;
const inGroup = { conversation: { kind: "group" }, groupPolicy: "allowlist" };
const paired = { readStoreAllowFrom: async () => ["ann"] };

describe("who is admitted", () => {
  test.each([
    ["a stranger must pair", {}, "pairing-required"],
    ["a paired sender may write", paired, "dispatch"],
    ["pairing does not count under an allow list", { ...paired, dmPolicy: "allowlist" }, "drop"],
    ["pairing does not open groups", { ...paired, ...inGroup }, "drop"],
    ["an open channel needs a star", { dmPolicy: "open" }, "drop"],
    [
      "an access group stands for its members",
      { allowFrom: ["accessGroup:staff"], accessGroups: { staff: { members: { acme: ["ann"] } } } },
      "dispatch",
    ],
    [
      "a room's own list replaces the channel's",
      { ...inGroup, groupAllowFrom: ["ann"], route: { id: "room", senderPolicy: "replace", senderAllowFrom: ["bob"] } },
      "drop",
    ],
    [
      "a display name admits nobody",
      {
        dmPolicy: "allowlist",
        allowFrom: ["Boss"],
        identity: { aliases: [{ key: "name", dangerous: true }] },
        subject: { stableId: "eve", aliases: { name: "Boss" } },
      },
      "drop",
    ],
    [
      "an open group's members may not run commands",
      { ...inGroup, groupPolicy: "open", command: { allowTextCommands: true, hasControlCommand: true } },
      "drop",
    ],
    [
      "a group message needs its mention",
      {
        ...inGroup,
        allowFrom: ["ann"],
        policy: { activation: { requireMention: true } },
        mentionFacts: { canDetectMention: true, wasMentioned: false },
      },
      "skip",
    ],
  ])("%s", async (_, facts, admission) => {
    expect(await admissionOf(facts)).toBe(admission);
  });

  test("a sender whom no list names never gets a direct turn or a command", async () => {
    const others = fc.array(fc.constantFrom("bob", "anne", "an", "", "accessGroup:ann"));
    const facts = fc.record({
      dmPolicy: fc.constantFrom("pairing", "allowlist", "open", "disabled", "mistyped"),
      allowFrom: others,
      groupAllowFrom: others,
      command: fc.record({ hasControlCommand: fc.boolean() }),
    });
    const isRefused = async (given) => {
      const { ingress, commandAccess } = await decide(given);
      return ingress.admission !== "dispatch" && !commandAccess.authorized;
    };
    await fc.assert(fc.asyncProperty(facts, isRefused), { seed: 1 });
  });
});

describe("limits", () => {
  test("a window lets its share through, for each key", () => {
    const limiter = createFixedWindowRateLimiter({ windowMs: 1000, maxRequests: 2 });
    const calls = [
      ["a", 0],
      ["a", 1],
      ["a", 999],
      ["b", 999],
      ["a", 1000],
    ];
    expect(calls.map((call) => limiter.isRateLimited(...call))).toEqual([false, false, true, false, false]);
  });

  test("an address that fails too often is locked out alone", () => {
    const limiter = createAuthRateLimiter({ maxAttempts: 2 });
    for (const ip of ["192.0.2.1", "192.0.2.1", "192.0.2.2"]) limiter.recordFailure(ip);
    expect(["192.0.2.1", "192.0.2.2"].map((ip) => limiter.check(ip).allowed)).toEqual([false, true]);
  });

  test("a forwarding header is believed only from a trusted proxy", () => {
    const request = {
      socket: { remoteAddress: "::ffff:10.0.0.5" },
      headers: { "x-forwarded-for": "192.0.2.1, 192.0.2.9, 10.0.0.7" },
    };
    expect(resolveRequestClientIp(request)).toBe("10.0.0.5");
    expect(resolveRequestClientIp(request, ["10.0.0.0/8"])).toBe("192.0.2.9");
  });
});

test("having paired lets a sender run commands in a direct chat, and not in a group", () => {
  const gate = (isGroup) =>
    resolveDmGroupAccessWithCommandGate({
      ...{ isGroup, dmPolicy: "pairing", groupPolicy: "open", allowFrom: ["ann"], storeAllowFrom: ["bob"] },
      isSenderAllowed: (list) => list.includes("bob"),
      command: { useAccessGroups: true, allowTextCommands: true, hasControlCommand: true },
    });
  expect(gate(false)).toMatchObject({ decision: "allow", commandAuthorized: true });
  expect(gate(true)).toMatchObject({ decision: "allow", commandAuthorized: false, shouldBlockControlCommand: true });
});

test("a domain admits its own hosts over HTTPS, and no look-alike", () => {
  const urls = ["https://a.example.org/x", "https://example.org", "https://badexample.org", "http://example.org", "?"];
  expect(urls.filter((url) => isHttpsUrlAllowedByHostnameSuffixAllowlist(url, ["example.org"]))).toEqual(
    urls.slice(0, 2),
  );
});
