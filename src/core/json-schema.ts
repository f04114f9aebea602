import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { type Fields, isRecord, memoize } from "./values.ts";

export type JsonSchema = Fields;

export interface Violation {
  path: string[];
  /** Reads after the name of the field: `must be number, not string`. It never repeats the value. */
  message: string;
}

/** Keywords that only report that something inside them failed. */
const CONTAINERS = new Set(["properties", "patternProperties", "items", "prefixItems", "allOf", "$ref", "if", "false"]);

// The validator marks up the schema that it is given, so it gets a plain copy.
const validatorFor = memoize((schema: JsonSchema) => new Validator(JSON.parse(JSON.stringify(schema)) as Schema));

/** The first way in which `value` breaks `schema`, if it does. */
export function findViolation(schema: JsonSchema, value: unknown): Violation | undefined {
  const { valid, errors } = validatorFor(schema).validate(value);
  if (valid) return undefined;
  const index = errors.findIndex(
    ({ keyword }, at) => !CONTAINERS.has(keyword) && (keyword !== "additionalProperties" || isBan(errors[at + 1])),
  );
  return explain(errors[Math.max(index, 0)] as OutputUnit, errors.slice(index + 1));
}

const isBan = (error: OutputUnit | undefined): boolean => error?.keyword === "false";

function explain({ keyword, instanceLocation, error }: OutputUnit, later: OutputUnit[]): Violation {
  const path = instanceLocation.split("/").slice(1).map(unescapePointer);
  const quoted = Array.from(error.matchAll(/"([^"]*)"/g), ([, text]) => text as string);
  switch (keyword) {
    case "required":
      return { path: [...path, ...quoted], message: "is required" };
    case "additionalProperties":
      return { path: [...path, ...quoted], message: "is not a known key" };
    case "type":
      return { path, message: `must be ${quoted.slice(1).join(" or ")}, not ${quoted[0]}` };
    case "enum":
    case "const":
      return { path, message: error.replace(/^Instance does not match (any of )?/, (_, any) => MUST_BE[any ? 1 : 0]) };
    case "anyOf":
    case "oneOf": {
      const forms = later.filter((unit) => unit.instanceLocation === instanceLocation && !CONTAINERS.has(unit.keyword));
      const reasons = new Set(forms.map((unit) => describeViolation(explain(unit, []), "it")));
      return { path, message: `fits none of its allowed forms (${[...reasons].join("; or ") || error})` };
    }
    default:
      return { path, message: `is not valid: ${error.replace(/\.$/, "")}` };
  }
}

const MUST_BE = ["must be ", "must be one of "] as const;

const unescapePointer = (part: string): string => decodeURIComponent(part).replaceAll("~1", "/").replaceAll("~0", "~");

/** `"city" is required`. `whole` names the value itself, for when the fault is at its top level. */
export function describeViolation({ path, message }: Violation, whole: string): string {
  return `${path.length > 0 ? `"${path.join(".")}"` : whole} ${message.replace(/\.$/, "")}`;
}

/** A copy of `value` with the schema's defaults filled in. An absent object is made only if it has a default itself. */
export function withDefaults(schema: unknown, value: unknown): unknown {
  if (!isRecord(schema)) return value;
  const given = value === undefined ? structuredClone(schema.default) : value;
  if (Array.isArray(given)) return given.map((item) => withDefaults(schema.items, item));
  if (!isRecord(given)) return given;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const filled = [...new Set([...Object.keys(given), ...Object.keys(properties)])].map((key) => [
    key,
    withDefaults(Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties, given[key]),
  ]);
  return Object.fromEntries(filled.filter(([, field]) => field !== undefined));
}
