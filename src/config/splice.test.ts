import fc from "fast-check";
import JSON5 from "json5";
import { expect, test } from "vitest";
import { changesBetween } from "./changes.ts";
import { applyChange } from "./splice.ts";

const TEXT = `\uFEFF// mine\r\n{\r\n\ta: 1, // one\r\n\t/* two */ b: ['x', 'y',],\r\n\tc: { d: true } // three\r\n}\r\n`;

test.each([
  [["a"], 2, "a: 1,", "a: 2,"],
  [["b", 2], "z", "'y',]", `'y', "z",]`],
  [["b", 0], undefined, "'x', ", ""],
  [["c", "e"], null, "true }", "true, e: null }"],
  [["f", "g"], [1], " // three", ", // three\r\n\tf: {\r\n\t\tg: [1]\r\n\t}"],
  [["a"], undefined, "a: 1, ", ""],
])("changing %j to %j touches nothing else", (path, value, from, to) => {
  expect(applyChange(TEXT, { path, value })).toBe(TEXT.replace(from, to));
});

test("a key that is written twice is removed for good", () => {
  expect(JSON5.parse(applyChange("{a: 1, a: 2}", { path: ["a"], value: undefined }))).toEqual({});
});

test("a value is never overwritten to make room for a key inside it", () => {
  expect(() => applyChange(TEXT, { path: ["a", "b"], value: 1 })).toThrow("a is not an object");
  expect(() => applyChange(TEXT, { path: ["b", 5], value: 1 })).toThrow("b is a list of 2");
});

test("the changes between any two documents turn the text of one into the other", () => {
  const key = fc.constantFrom("a", "b", "c d", "0", 'q"');
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, true, null, "//", "é,]"),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("object"),
    ),
    object: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  }));
  const styles = fc.constantFrom(
    (value) => JSON.stringify(value),
    (value) => JSON.stringify(value, null, 2),
    (value) => JSON5.stringify(value, null, 2).replaceAll("\n", " // note\r\n"),
  );
  fc.assert(
    fc.property(object, object, styles, (before, after, print) => {
      const text = changesBetween(before, after).reduce(applyChange, print(before));
      expect((print(before).includes("'") || /note/.test(print(before)) ? JSON5 : JSON).parse(text)).toEqual(after);
    }),
    { seed: 1, numRuns: 500 },
  );
});
