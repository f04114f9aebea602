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
