import type { Fields } from "../../core/values.ts";

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type RequiredIn<Schema> = Schema extends { required: readonly (infer Key)[] } ? Key : never;

type ObjectOf<Properties, Required> = {
  -readonly [Key in keyof Properties as Key extends Required ? Key : never]: ValueOf<Properties[Key]>;
} & {
  -readonly [Key in keyof Properties as Key extends Required ? never : Key]?: ValueOf<Properties[Key]>;
};

/** What a TypeBox schema, or a JSON Schema written in place, accepts. Whatever it cannot tell is `unknown`. */
type ValueOf<Schema> = Schema extends { static: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { type: infer Name extends keyof Scalars }
      ? Scalars[Name]
      : Schema extends { type: "array"; items: infer Item }
        ? ValueOf<Item>[]
        : Schema extends { properties: infer Properties }
          ? ObjectOf<Properties, RequiredIn<Schema>>
          : unknown;

/** A tool's arguments, once they have been validated against its `parameters` and its own `required`. */
export type ParamsOf<Schema, Required = never> = Schema extends { static: infer Value }
  ? Value
  : Schema extends { properties: infer Properties }
    ? ObjectOf<Properties, Required | RequiredIn<Schema>>
    : Fields;
