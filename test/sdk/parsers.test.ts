import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  buildAgentMainSessionKey,
  normalizeAgentId,
  parseAgentSessionKey,
  parseThreadSessionSuffix,
  resolveThreadSessionKeys,
} from "../../src/sdk/access/session-keys.ts";
import {
  parseChatAllowTargetPrefixes,
  parseMentionPrefixOrAtUserTarget,
  stripChannelTargetPrefix,
} from "../../src/sdk/access/targets.ts";
import { parseImageDataUrl } from "../../src/sdk/capabilities/images.ts";
import { parseWebSearchTimeFilters } from "../../src/sdk/capabilities/search.ts";
import { convertMarkdownTables } from "../../src/sdk/channels/text.ts";
import { parseStrictFiniteNumber, parseStrictInteger, parseTcpPort } from "../../src/sdk/values/numbers.ts";
import { parseRetryAfterHeaderSeconds } from "../../src/sdk/values/retry.ts";
import { splitSetupEntries } from "../../src/sdk/values/strings.ts";
import { holds, textOf } from "../support/fuzz.ts";

const id = textOf("a", "B", "1", ":", "@", "İ", "-").filter(Boolean);
const blanks = textOf(" ", "\t");

describe("a target", () => {
  it("loses its channel's prefix once, in any letter case", () => {
    holds(fc.mixedCase(fc.constant("irc:")), blanks, id, (prefix, gap, to) => {
      expect(stripChannelTargetPrefix(`${gap}${prefix}${gap}irc:${to}`, "tg", "irc")).toBe(`irc:${to}`);
    });
  });

  it("has the same id as a mention, with a prefix and after an @", () => {
    const forms = {
      mentionPattern: /^<@(.+)>$/,
      prefixes: [{ prefix: "user:", kind: "user" }],
      atUserPattern: /./,
      atUserErrorMessage: "no id",
    };
    holds(id, (user) => {
      for (const raw of [`<@${user}>`, `user: ${user}`, `@${user}`])
        expect(parseMentionPrefixOrAtUserTarget({ ...forms, raw })).toMatchObject({ kind: "user", id: user, raw });
    });
  });

  it("names a chat by a number only if that is exact", () => {
    const prefixes = { chatIdPrefixes: ["chat:"], chatGuidPrefixes: [], chatIdentifierPrefixes: [] };
    holds(fc.oneof(fc.bigInt(-(2n ** 55n), 2n ** 55n), fc.bigInt()), (number) => {
      const text = `chat:${number}`;
      expect(parseChatAllowTargetPrefixes({ ...prefixes, trimmed: text, lower: text })).toEqual(
        Number.isSafeInteger(Number(number)) ? { kind: "chat_id", chatId: Number(number) } : null,
      );
    });
  });
});

describe("a session key", () => {
  it("gives back its agent and the rest", () => {
    holds(textOf("a", "B", ":", " ", "-", "é", "__proto__"), id, (agentId, mainKey) => {
      expect(parseAgentSessionKey(buildAgentMainSessionKey({ agentId, mainKey }))).toEqual({
        agentId: normalizeAgentId(agentId),
        rest: mainKey.toLowerCase(),
      });
    });
  });

  it("gives back its innermost thread", () => {
    holds(textOf("a", ":thread:", ":", "\n"), id, (chat, threadId) => {
      const baseSessionKey = `agent:main:${chat}`;
      const { sessionKey } = resolveThreadSessionKeys({ baseSessionKey, threadId, normalizeThreadId: String });
      expect(parseThreadSessionSuffix(sessionKey)).toEqual({ baseSessionKey, threadId });
    });
  });
});

describe("a number", () => {
  const numeral = textOf("0", "9", "-", "+", ".", "e", "x", " ", ",", "Infinity").map((text) => text.slice(0, 6));

  it("survives being written down", () => {
    holds(fc.double({ noNaN: true, noDefaultInfinity: true }), blanks, (number, gap) => {
      expect(parseStrictFiniteNumber(`${gap}${number}${gap}`)).toBe(number + 0);
    });
  });

  it("is read whole and in decimal, or not at all", () => {
    holds(numeral, (text) => {
      const number = /\d/.test(text) && !text.includes("x") ? Number(text) : Number.NaN;
      const integer = Number.isInteger(number) && !/[.e]/.test(text) ? number : undefined;
      expect(parseStrictFiniteNumber(text)).toBe(Number.isFinite(number) ? number : undefined);
      expect(parseStrictInteger(text)).toBe(integer);
      expect(parseTcpPort(text)).toBe(integer >= 1 && integer <= 65_535 ? integer : null);
    });
  });
});

it("Retry-After is the same as seconds and as a date, and never negative", () => {
  holds(fc.integer({ min: -1e6, max: 1e6 }), (seconds) => {
    expect(parseRetryAfterHeaderSeconds(new Date(1e12 + seconds * 1000).toUTCString(), 1e12)).toBe(
      Math.max(seconds, 0),
    );
    expect(parseRetryAfterHeaderSeconds(String(seconds))).toBe(seconds < 0 ? undefined : seconds);
  });
});

it("a search takes only the days that exist", () => {
  holds(fc.integer({ min: 2020, max: 2024 }), fc.nat(13), fc.nat(32), (year, month, day) => {
    const written = [year, month, day].map((part) => String(part).padStart(2, "0")).join("-");
    const exists = new Date(Date.UTC(year, month - 1, day)).toISOString().startsWith(written);
    expect(parseWebSearchTimeFilters({ rawDateAfter: written })).toMatchObject(
      exists ? { dateAfter: written } : { error: "invalid_date" },
    );
  });
});

it("an image's data URL gives its bytes back", () => {
  holds(fc.base64String({ minLength: 4 }), textOf(";a=b", ";"), (base64, parameters) => {
    expect(parseImageDataUrl(`data:image/png${parameters};base64,${base64}`)).toEqual({
      mimeType: "image/png",
      base64,
    });
  });
});

it("a typed list gives its entries, whatever parts them", () => {
  holds(fc.uniqueArray(id), fc.constantFrom(",", " ; ", "\r\n", ",,\n"), (entries, separator) => {
    expect(splitSetupEntries(entries.join(separator))).toEqual(entries);
  });
});

it("a table keeps every cell, however ragged", () => {
  const rows = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 4 });
  holds(rows, fc.constantFrom("code", "bullets"), (cells, mode) => {
    const [header, ...body] = cells.map((row) => `| ${row.join(" | ")} |`);
    const converted = convertMarkdownTables([header, "|-|", ...body].join("\n"), mode);
    expect(converted.match(/\d+/g)).toEqual(expect.arrayContaining(cells.slice(1).flat().map(String)));
  });
});
