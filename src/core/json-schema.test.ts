import fc from "fast-check";
import { expect, it } from "vitest";
import { findViolation, withDefaults } from "./json-schema.ts";

const holding = (field) => ({ type: "object", properties: { field } });

it.each([
  [{ type: "string", nullable: true }, null],
  [{ type: "string", format: "url" }, "http://localhost:3000"],
  [{ type: "string", format: "url" }, `http://${"a".repeat(60)}!`],
  [{ type: "string" }, undefined],
])("lets %j take %j", (schema, field) => {
  expect(findViolation(holding(schema), { field })).toBeUndefined();
});

it("names an item that a tuple has no place for", () => {
  const violation = findViolation(holding({ prefixItems: [{}], items: false }), { field: [1, 2] });
  expect(violation).toEqual({ path: ["field", "1"], message: "is not allowed" });
});

it("refuses a value that is nested too deeply", () => {
  const deep = JSON.parse(`${'{"field":'.repeat(50_000)}1${"}".repeat(50_000)}`);
  expect(findViolation(holding({ $ref: "#" }), deep)?.message).toContain("200 levels");
});

it("blames a broken schema by name", () => {
  expect(() => findViolation(holding({ $ref: "#/$defs/gone" }), { field: 1 }, "Mine")).toThrow(/^Mine is not .*gone/);
});

it("finds defaults behind $ref and allOf", () => {
  const schema = { allOf: [holding({ $ref: "#/$defs/port" })], $defs: { port: { default: 80 } } };
  expect(withDefaults(schema, {})).toEqual({ field: 80 });
});

it.each([
  undefined,
  "http://json-schema.org/draft-04/schema#",
  "http://json-schema.org/draft-06/schema#",
  "http://json-schema.org/draft-07/schema#",
  "https://json-schema.org/draft/2020-12/schema",
])("finds a repeat in a list of any length, and only where the schema forbids one (%s)", ($schema) => {
  const schema = { $schema, ...holding({ type: "array", uniqueItems: true }) };
  const refusal = { path: ["field"], message: "must not hold the same item twice" };
  const property = fc.property(fc.integer({ min: 1, max: 300 }), fc.nat(), (length, at) => {
    const field = Array.from({ length }, (_, id) => ({ id, tag: "a" }));
    const repeating = [...field, { tag: "a", id: at % length }];
    expect(findViolation(schema, { field, other: repeating })).toBeUndefined();
    expect(findViolation(schema, { field: repeating })).toEqual(refusal);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

it("checks 300,000 items for repeats", () => {
  const schema = holding({ anyOf: [{ type: "null" }, { type: "array", uniqueItems: true }] });
  const field = Array.from({ length: 300_000 }, (_, index) => index);
  expect(findViolation(schema, { field })).toBeUndefined();
  expect(findViolation(schema, { field: [...field, 299_999] })?.path).toEqual(["field"]);
});
