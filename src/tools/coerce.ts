import { flattened, type JsonSchema, schemaOfField } from "../core/json-schema.ts";
import { isRecord, listOf } from "../core/values.ts";

/**
 * Mends the slips that models make in arguments: `"5"` for 5, 5 for `"5"`, a list or an object as JSON text, and `null`
 * for a field that they mean to leave out. What cannot be mended is left for validation to refuse.
 */
export function coerced(part: unknown, given: unknown, root: unknown = part): unknown {
  if (!isRecord(part)) return given;
  const forms = formsOf(root, part);
  const value = fits(forms, given) ? given : (readingsOf(given).find((reading) => fits(forms, reading)) ?? given);
  const [schema, ...others] = forms.filter((form) => fits([form], value));
  if (!schema || others.length > 0) return value;
  if (Array.isArray(value)) return value.map((item) => coerced(schema.items, item, root));
  if (!isRecord(value)) return value;
  const isLeftOut = (key: string): boolean =>
    value[key] === null &&
    !listOf(schema.required).includes(key) &&
    !fits(formsOf(root, schemaOfField(schema, key)), null);
  const keys = Object.keys(value).filter((key) => !isLeftOut(key));
  return Object.fromEntries(keys.map((key) => [key, coerced(schemaOfField(schema, key), value[key], root)]));
}

function formsOf(root: unknown, part: unknown): JsonSchema[] {
  const schema = flattened(root, part);
  const choices = schema.type ? [] : listOf(schema.anyOf ?? schema.oneOf);
  return choices.length > 0 ? choices.map((choice) => flattened(root, choice)) : [schema];
}

function fits(forms: JsonSchema[], value: unknown): boolean {
  const actual = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const isIt = (type: unknown): boolean => type === actual || (type === "integer" && Number.isInteger(value));
  return forms.some(({ type, nullable }) => !type || listOf(type).some(isIt) || (value === null && nullable === true));
}

/** A long id that went through a number has lost its last digits, and would name something else. */
const isExact = (value: unknown): boolean => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;

function readingsOf(value: unknown): unknown[] {
  if (typeof value === "number" || typeof value === "boolean") return isExact(value) ? [String(value)] : [];
  try {
    return typeof value === "string" ? [JSON.parse(value)].filter(isExact) : [];
  } catch {
    return [];
  }
}
