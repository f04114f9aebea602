import { type OutputUnit, type Schema, type ValidationResult, Validator } from "@cfworker/json-schema";
import { messageOf, Problem } from "./errors.ts";
import { isNestedTooDeeply, MOST_LEVELS } from "./nesting.ts";
import { hasRepeat, isWorthRewriting, longListsIn, REPEAT_KEYWORD, withKnownRepeats } from "./unique-items.ts";
import { type Fields, isRecord, listOf, memoize, valueAt } from "./values.ts";

export type JsonSchema = Fields;

export interface Violation {
  path: string[];
  /** Reads after the name of the field: `must be number, not string`. It never repeats the value. */
  message: string;
}

/** Keywords that only report that something inside them failed. */
const CONTAINERS = new Set(["properties", "patternProperties", "items", "prefixItems", "allOf", "$ref", "if", "false"]);

// The validator marks up the schema that it is given, so it gets a copy.
const validatorOf = (schema: JsonSchema, rewrite: (node: unknown) => unknown): Validator =>
  new Validator(JSON.parse(JSON.stringify(schema), (_key, node) => rewrite(node)) as Schema);

const usualValidatorOf = memoize((schema: JsonSchema) => validatorOf(schema, standard));

function validatorFor(schema: JsonSchema, json: unknown): Validator {
  const longLists = isWorthRewriting(schema) ? longListsIn(json) : [];
  if (longLists.length === 0) return usualValidatorOf(schema);
  const repeating = longLists.filter(hasRepeat);
  return validatorOf(schema, (node) => withKnownRepeats(standard(node), repeating));
}

/** OpenAPI's `nullable` is no JSON Schema. The validator's `url` refuses local addresses, and can take hours. */
function standard(node: unknown): unknown {
  if (!isRecord(node)) return node;
  if (node.nullable === true && node.type) node.type = [...listOf(node.type), "null"];
  if (node.format === "url") node.format = "uri";
  return node;
}

function validate(schema: JsonSchema, value: unknown, title: string): ValidationResult {
  // As JSON has it, a key whose value is undefined is absent.
  const json: unknown = JSON.parse(JSON.stringify(value ?? null));
  try {
    return validatorFor(schema, json).validate(json);
  } catch (cause) {
    const [reason] = cause instanceof RangeError ? ["a $ref leads back to itself."] : messageOf(cause).split("\n");
    throw new Problem("PLUGIN_INVALID", `${title} is not valid JSON Schema: ${reason}`, { cause });
  }
}

/** The first way in which `value` breaks `schema`, if it does. It throws if the schema, called `title`, is broken. */
export function findViolation(schema: JsonSchema, value: unknown, title = "The schema"): Violation | undefined {
  if (isNestedTooDeeply(value)) return { path: [], message: `is nested more than ${MOST_LEVELS} levels deep` };
  const { valid, errors } = validate(schema, value, title);
  if (valid) return undefined;
  const index = errors.findIndex(
    ({ keyword }, at) => !CONTAINERS.has(keyword) && (keyword !== "additionalProperties" || isBan(errors[at + 1])),
  );
  return explain(errors.at(index) as OutputUnit, errors.slice(index + 1));
}

const isBan = (error: OutputUnit | undefined): boolean => error?.keyword === "false";

function explain({ keyword, keywordLocation, instanceLocation, error }: OutputUnit, later: OutputUnit[]): Violation {
  const path = keysOfPointer(instanceLocation);
  const quoted = Array.from(error.matchAll(/"([^"]*)"/g), ([, text]) => text as string);
  if (keyword === "uniqueItems" || keywordLocation.endsWith(REPEAT_KEYWORD)) {
    return { path, message: "must not hold the same item twice" };
  }
  switch (keyword) {
    case "required":
      return { path: [...path, ...quoted], message: "is required" };
    case "additionalProperties":
      return { path: [...path, ...quoted], message: "is not a known key" };
    case "false":
      return { path, message: "is not allowed" };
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

export const keysOfPointer = (pointer: string): string[] => pointer.split("/").slice(1).map(unescapePointer);

/** `"city" is required`. `whole` names the value itself, for when the fault is at its top level. */
export function describeViolation({ path, message }: Violation, whole: string): string {
  return `${path.length > 0 ? `"${path.join(".")}"` : whole} ${message.replace(/\.$/, "")}`;
}

/** A part of `root`, with what its `$ref` and `allOf` bring in laid under it. */
export function flattened(root: unknown, schema: unknown, seen: unknown[] = []): JsonSchema {
  if (!isRecord(schema) || seen.includes(schema)) return {};
  const [start, ...pointer] = String(schema.$ref).split("/").map(unescapePointer);
  const bases = [...(start === "#" ? [valueAt(root, pointer)] : []), ...listOf(schema.allOf)];
  if (bases.length === 0) return schema;
  const layers = [...bases.map((base) => flattened(root, base, [...seen, schema])), schema];
  return Object.assign({}, ...layers, {
    properties: Object.assign({}, ...layers.map(({ properties }) => properties)),
    required: layers.flatMap(({ required }) => listOf(required)),
  });
}

export const schemaOfField = (schema: JsonSchema, key: string): unknown =>
  valueAt(schema, ["properties", key]) ?? schema.additionalProperties;

/** A copy of `value` with the schema's defaults filled in. An absent object is made only if it has a default itself. */
export function withDefaults(part: unknown, value: unknown, root: unknown = part): unknown {
  if (!isRecord(part)) return value;
  const schema = flattened(root, part);
  const given = value === undefined ? structuredClone(schema.default) : value;
  if (Array.isArray(given)) return given.map((item) => withDefaults(schema.items, item, root));
  if (!isRecord(given)) return given;
  const keys = new Set([...Object.keys(given), ...Object.keys(schema.properties ?? {})]);
  const filled = [...keys].map((key) => [key, withDefaults(schemaOfField(schema, key), valueAt(given, [key]), root)]);
  return Object.fromEntries(filled.filter(([, field]) => field !== undefined));
}
