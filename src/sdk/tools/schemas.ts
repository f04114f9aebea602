import type { TOptional, TSchema, TUnsafe } from "@sinclair/typebox";
import type { Fields } from "../../core/values.ts";

// TypeBox knows its schemas by registered symbols, so these fit into a plugin's own without loading a second copy.
const schemaOf = <Value>(json: Fields): TUnsafe<Value> =>
  ({ [Symbol.for("TypeBox.Kind")]: "Unsafe", ...json }) as never;

function optional<Schema extends TSchema>(schema: Schema): TOptional<Schema> {
  const marked = { ...schema, [Symbol.for("TypeBox.Optional")]: "Optional" };
  // TypeBox 1 looks for a hidden key instead.
  return Object.defineProperty(marked, "~optional", { value: true }) as never;
}

/** One of some strings, as a flat `enum`, since several providers refuse `anyOf` in a tool's schema. */
export const stringEnum = <const Value extends string>(values: readonly Value[], options?: Fields): TUnsafe<Value> =>
  schemaOf({ type: "string", enum: Object.values(values), ...options });

export const optionalStringEnum = <const Value extends string>(
  values: readonly Value[],
  options?: Fields,
): TOptional<TUnsafe<Value>> => optional(stringEnum(values, options));

export const optionalPositiveIntegerSchema = (options?: Fields): TOptional<TUnsafe<number>> =>
  optional(schemaOf({ type: "integer", minimum: 1, ...options }));

export const optionalNonNegativeIntegerSchema = (options?: Fields): TOptional<TUnsafe<number>> =>
  optionalPositiveIntegerSchema({ minimum: 0, ...options });

export const channelTargetSchema = (options?: { description?: string }): TUnsafe<string> =>
  schemaOf({ type: "string", description: options?.description ?? "The id or name of a chat or a person." });

export const channelTargetsSchema = (options?: { description?: string }): TUnsafe<string[]> =>
  schemaOf({ type: "array", items: channelTargetSchema(options) });

export function createMessageToolButtonsSchema(): TUnsafe<Fields[][]> {
  const text = { type: "string" };
  const properties = { text, callback_data: text, style: stringEnum(["danger", "success", "primary"]) };
  const button = { type: "object", properties, required: ["text", "callback_data"] };
  return schemaOf({ type: "array", description: "Rows of buttons.", items: { type: "array", items: button } });
}

export const createMessageToolCardSchema = (): TOptional<TUnsafe<Fields>> =>
  optional(
    schemaOf({ type: "object", additionalProperties: true, description: "A card, in the channel's own format." }),
  );
