import type { JsonSchema } from "../../src/core/json-schema.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../src/core/values.ts";
import { type Hint, hintAt, isSecretField } from "../../src/plugins/ui-hints.ts";

/** How one value is edited. Objects and lists are laid out by the form library, and the rest by `Control`. */
export type Look = "object" | "list" | "text" | "number" | "choice" | "secret" | "union" | "json";

export interface Plan {
  look: Look;
  /** What the plugin wrote for this value, which is what it is checked against. */
  source: JsonSchema;
  hint: Hint;
  /** The values of a choice. */
  values?: unknown[];
  /** The forms of a union. */
  forms?: Drawable[];
  /** Whether an object takes no keys but its own, or a value is under such a stray key. */
  isClosed?: boolean;
  isStray?: boolean;
}

/**
 * A schema cut down to what the form library lays out without touching the data. It has no defaults, which the
 * library would write into the value, and no references or combinators, over which it would drop keys.
 */
export interface Drawable {
  type: "object" | "array" | "string" | "number";
  title?: string;
  description?: string;
  properties?: Record<string, Drawable>;
  additionalProperties?: Drawable;
  required?: string[];
  items?: Drawable;
  plan: Plan;
}

const DEEPEST = 12;
const UNDRAWN = ["$ref", "allOf", "if", "patternProperties", "prefixItems", "dependencies", "dependentSchemas"];
const SCALARS = ["string", "number", "integer"];

const textOr = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** `baseUrl` reads `Base url`. */
function titleOf(key: string): string {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase();
  return words
    .replace(/\b(api|id|url|dm|http)\b/g, (word) => word.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
}

/** The values that a schema lists, if it allows no others. */
function valuesOf(schema: Fields): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum;
  if ("const" in schema) return [schema.const];
  if (schema.type === "boolean") return [true, false];
  const lists = formsOf(schema).map(valuesOf);
  return lists.length > 0 && lists.every(Boolean) ? lists.flat() : undefined;
}

/** The alternatives of a union. Leaving a value out serves for `null`. */
function formsOf({ anyOf, oneOf, ...rest }: Fields): Fields[] {
  const forms = Array.isArray(rest.type) ? rest.type.map((type) => ({ ...rest, type })) : listOf(anyOf ?? oneOf);
  return forms.filter(isRecord).filter(({ type }) => type !== "null");
}

export function drawableOf(root: JsonSchema, hints: Fields): Drawable {
  const definitions = {
    ...(isRecord(root.$defs) && { $defs: root.$defs }),
    ...(isRecord(root.definitions) && { definitions: root.definitions }),
  };

  /** `within` holds the references that are being followed. One that leads back to itself is left as it is. */
  function draw(given: unknown, path: string[], within: string[]): Drawable {
    const schema = isRecord(given) ? given : {};
    const { $ref, ...beside } = schema;
    const target =
      typeof $ref === "string" &&
      $ref.startsWith("#/") &&
      !within.includes($ref) &&
      valueAt(root, $ref.split("/").slice(1));
    if (isRecord(target)) return draw({ ...target, ...beside }, path, [...within, $ref as string]);

    const hint = hintAt(hints, path);
    const key = path.at(-1) ?? "*";
    const made = (type: Drawable["type"], look: Look, more?: Partial<Plan>): Drawable => ({
      type,
      title: key === "*" ? undefined : (textOr(hint.label) ?? textOr(schema.title) ?? titleOf(key)),
      description: textOr(hint.help) ?? textOr(schema.description),
      plan: { look, hint, source: { ...definitions, ...schema }, ...more },
    });
    const inner = (child: unknown, name: string): Drawable => draw(child, [...path, name], within);

    const [values, forms] = [valuesOf(schema), schema.properties ? [] : formsOf(schema)];
    const takesText = [schema, ...forms].some(({ type }) => type === "string");
    if (values) return made("string", "choice", { values });
    if (takesText && isSecretField(hints, path, schema)) return made("string", "secret");
    if (path.length > DEEPEST || (!schema.properties && UNDRAWN.some((word) => word in schema)))
      return made("string", "json");
    if (forms.length > 0) {
      const drawn = forms.map((form) => draw(form, path, within));
      const union = made("string", "union", { forms: drawn.map((form) => ({ ...form, description: undefined })) });
      const [only] = drawn;
      if (!only || drawn.length > 1) return union;
      return {
        ...only,
        title: union.title,
        description: union.description ?? only.description,
        plan: { ...only.plan, source: union.plan.source },
      };
    }
    if (SCALARS.includes(schema.type as string)) return takesText ? made("string", "text") : made("number", "number");
    if (schema.type === "array" && isRecord(schema.items))
      return { ...made("array", "list"), items: inner(schema.items, "*") };

    const { properties, additionalProperties: others } = schema;
    const named = Object.entries(isRecord(properties) ? properties : {}).map(
      ([name, child]) => [name, inner(child, name)] as const,
    );
    const isMap = isRecord(others) && Object.keys(others).length > 0;
    const isClosed = others === false && !schema.patternProperties;
    if (named.length === 0 && !isMap && !isClosed) return made("string", "json");
    const other = inner(others, "*");
    const rank = ({ plan }: Drawable): number => plan.hint.order ?? Number.MAX_SAFE_INTEGER;
    return {
      ...made("object", "object", { isClosed: !isMap && others !== true && !schema.patternProperties }),
      properties: Object.fromEntries(named.sort(([, a], [, b]) => rank(a) - rank(b))),
      required: named
        .filter(([name, { plan }]) => listOf(schema.required).includes(name) && plan.source.default === undefined)
        .map(([name]) => name),
      additionalProperties: { ...other, plan: { ...other.plan, isStray: isClosed } },
    };
  }

  return draw(root, [], []);
}

/** Whether a value has the shape that this part of the form can show. */
export function fits({ plan: { look, values } }: Drawable, value: unknown): boolean {
  if (value === undefined || look === "json" || look === "union") return true;
  if (look === "object") return isRecord(value);
  if (look === "list") return Array.isArray(value);
  if (look === "choice") return values?.includes(value) === true;
  return typeof value === (look === "number" ? "number" : "string");
}

/** Drops the groups that were emptied. An empty entry of a map, or a group that was empty before, has a meaning. */
export function tidied(drawable: Drawable | undefined, value: unknown, before: unknown): unknown {
  if (!isRecord(value) || drawable?.plan.look !== "object") return value;
  const isEmpty = (item: unknown): boolean => isRecord(item) && Object.keys(item).length === 0;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const [named, old] = [valueAt(drawable.properties, [key]) as Drawable | undefined, valueAt(before, [key])];
    const kept = tidied(named ?? drawable.additionalProperties, item, old);
    const isEmptied =
      named?.plan.look === "object" && isEmpty(kept) && !isEmpty(old) && !drawable.required?.includes(key);
    return kept === undefined || isEmptied ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries);
}
