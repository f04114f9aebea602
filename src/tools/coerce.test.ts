import fc from "fast-check";
import { expect, it } from "vitest";
import { findViolation } from "../core/json-schema.ts";
import { coerced } from "./coerce.ts";

const schema = {
  type: "object",
  required: ["id"],
  properties: {
    id: { type: "string" },
    count: { $ref: "#/$defs/count" },
    flags: { type: "array", items: { type: "boolean" } },
    either: { anyOf: [{ type: "number" }, { type: "string" }] },
    note: { type: "string", nullable: true },
  },
  $defs: { count: { type: "integer" } },
};

it.each([
  [
    { id: 7, count: "3" },
    { id: "7", count: 3 },
  ],
  [{ flags: '["true", false]' }, { flags: [true, false] }],
  [
    { id: null, count: null, note: null },
    { id: null, note: null },
  ],
])("mends %j", (given, mended) => {
  expect(coerced(schema, given)).toEqual(mended);
});

it.each([{ id: 2 ** 60 }, { count: "1.5" }, { count: "" }, { either: "5" }])("leaves %j alone", (given) => {
  expect(coerced(schema, given)).toEqual(given);
});

it("never changes arguments that are valid", () => {
  const fields = {
    id: fc.string(),
    count: fc.integer(),
    either: fc.jsonValue(),
    note: fc.jsonValue(),
    more: fc.jsonValue(),
  };
  const keepsValid = fc.property(fc.record(fields, { requiredKeys: ["id"] }), (given) => {
    if (!findViolation(schema, given)) expect(coerced(schema, given)).toEqual(given);
  });
  fc.assert(keepsValid, { seed: 1 });
});
