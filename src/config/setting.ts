import * as v from "valibot";
import { memoize, valueAt } from "../core/values.ts";
import type { ConfigShape } from "./shape.ts";

/** The whole of `openclaw.json`, with `${ENV}` references filled in. A change makes a new object. */
export type Config = Readonly<ConfigShape>;

/** What validation needs to know of a setting. In a path, `*` stands for every key or index at that level. */
export interface Declaration {
  readonly paths: readonly (readonly string[])[];
  readonly schema: v.GenericSchema;
}

/** One place in the config, with its type and its default. Call it with a config to read it. */
export type Setting<Value> = Declaration & ((config: Config) => Value);

/**
 * Declares a setting, beside the code that uses it. Listed in `host/settings.ts`, it is validated with the file.
 *
 * @example const gatewayPort = setting("gateway.port", v.optional(v.number(), 18789));
 */
export function setting<Schema extends v.GenericSchema>(
  dotted: string,
  schema: Schema,
): Setting<v.InferOutput<Schema>> {
  const path = dotted.split(".");
  return Object.assign(
    memoize((config: Config) => v.parse(schema, valueAt(config, path))),
    { paths: [path], schema },
  );
}

/** An object that may be left out, whose fields' defaults then apply. */
export function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  return v.optional(v.object(entries), {} as never) as never;
}

export const flag = (byDefault: boolean): v.GenericSchema<unknown, boolean> => v.optional(v.boolean(), byDefault);

export const optionalText = v.optional(v.string());
export const textList = v.optional(v.array(v.string()), []);
export const positiveInteger = v.pipe(v.number(), v.integer(), v.minValue(1));
