import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chunkMarkdown, chunkText, paragraphsOf } from "./chunk.ts";

const SEEDED = { seed: 5, numRuns: 300 };
const prose = fc.string({
  unit: fc.constantFrom("a", "word", " ", "\n", "\n\n", "\r\n", "😀", "é", "漢", "👩‍💻"),
  maxLength: 120,
});
const fenceCount = (text) => text.split("\n").filter((line) => line.startsWith("```")).length;
const withoutFences = (text) => text.replaceAll(/^```.*$/gm, "").replaceAll(/\s/g, "");

describe("chunkText", () => {
  it("does not cut an emoji that straddles the limit", () => {
    expect(chunkText("abcdefghi😀😀😀", 10)).toEqual(["abcdefghi", "😀😀😀"]);
  });

  it("keeps a joined emoji and an accented letter whole", () => {
    expect(chunkText("abcdef👩‍💻e\u0301", 7)).toEqual(["abcdef", "👩‍💻e\u0301"]);
  });

  it("prefers the end of a paragraph to the end of a word", () => {
    expect(chunkText("one two three\n\nfour five six", 22)).toEqual(["one two three\n\n", "four five six"]);
  });

  it("loses nothing and stays within any limit", () => {
    fc.assert(
      fc.property(prose, fc.integer({ min: 2, max: 60 }), (text, limit) => {
        const chunks = chunkText(text, limit);
        expect(chunks.join("")).toBe(text);
        expect(chunks.filter((chunk) => chunk.length > limit || !chunk.isWellFormed())).toEqual([]);
      }),
      SEEDED,
    );
  });
});

describe("chunkMarkdown", () => {
  it("closes and reopens a code block whose opening line is long", () => {
    const code = Array.from({ length: 25 }, (_, line) => `const value${line} = ${line * 7};`).join("\n");
    const text = `${"```js ".padEnd(60, "x")}\n${code}\n\`\`\``;
    const chunks = chunkMarkdown(text, 80);
    expect(chunks.filter((chunk) => chunk.length > 80 || fenceCount(chunk) % 2 !== 0)).toEqual([]);
    expect(withoutFences(chunks.join("\n"))).toBe(withoutFences(code));
  });

  it("moves a code block that fits to the next chunk, whole", () => {
    expect(chunkMarkdown("Some words first.\n```\na\nb\n```", 20)).toEqual(["Some words first.\n", "```\na\nb\n```"]);
  });

  it("keeps fences balanced and all of the text, for any mix of prose and code", () => {
    const block = fc.oneof(
      prose,
      prose.map((code) => `\`\`\`ts\n${code}\n\`\`\``),
    );
    fc.assert(
      fc.property(fc.array(block, { maxLength: 5 }), fc.integer({ min: 16, max: 90 }), (blocks, limit) => {
        const text = blocks.join("\n");
        const chunks = chunkMarkdown(text, limit);
        expect(
          chunks.filter((chunk) => chunk.length > limit || fenceCount(chunk) % 2 !== 0 || !chunk.isWellFormed()),
        ).toEqual([]);
        expect(withoutFences(chunks.join("\n"))).toBe(withoutFences(text));
      }),
      SEEDED,
    );
  });
});

it("paragraphsOf ignores blank lines inside code", () => {
  expect(paragraphsOf("one\r\n\r\n```\na\n\nb\n```\n\ntwo").map((text) => text.trim())).toEqual([
    "one",
    "```\na\n\nb\n```",
    "two",
  ]);
});
