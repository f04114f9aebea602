import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { type ToolResult, textResult } from "../../tools/tool.ts";
import { asFiniteNumber, asSafeIntegerInRange, parseStrictFiniteNumber } from "../values/numbers.ts";
import { parseBooleanValue } from "../values/records.ts";
import { normalizeOptionalString, normalizeSingleOrTrimmedStringList, readStringValue } from "../values/strings.ts";

export { textResult };

/** Arguments that the caller got wrong. The caller is shown the message. */
export class ToolInputError extends Problem {
  override readonly name: string = "ToolInputError";
  readonly status: number = 400;

  constructor(message: string) {
    super("BAD_INPUT", message);
  }
}

export class ToolAuthorizationError extends ToolInputError {
  override readonly name = "ToolAuthorizationError";
  override readonly status = 403;
}

interface ParamOptions {
  required?: boolean;
  /** What an error calls it, if not its key. */
  label?: string;
}

/** Reads a parameter that is sure to be there when `required` is set. */
interface Reader<Value, Options = unknown> {
  (params: Fields, key: string, options: ParamOptions & Options & { required: true }): Value;
  (params: Fields, key: string, options?: ParamOptions & Options): Value | undefined;
}

/** Models write `messageId` as `message_id` too. */
function rawParam(params: Fields, key: string): unknown {
  const snakeCase = key.replaceAll(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();
  const found = [key, snakeCase].find((name) => Object.hasOwn(params, name));
  return found && params[found];
}

function reader<Value, Options>(
  read: (raw: unknown, options: Partial<Options>) => Value | undefined,
): Reader<Value, Options> {
  return ((params: Fields, key: string, options: ParamOptions & Partial<Options> = {}) => {
    const value = read(rawParam(params, key), options);
    if (value === undefined && options.required) throw new ToolInputError(`${options.label ?? key} required`);
    return value;
  }) as Reader<Value, Options>;
}

export const readStringParam = reader<string, { trim?: boolean; allowEmpty?: boolean }>((raw, options) => {
  const text = options.trim === false ? readStringValue(raw) : readStringValue(raw)?.trim();
  return options.allowEmpty ? text : text || undefined;
});

export const readStringOrNumberParam = reader<string, unknown>((raw) =>
  Number.isFinite(raw) ? String(raw) : normalizeOptionalString(raw),
);

/** Without `strict`, text such as `3 days` reads as 3. */
export const readNumberParam = reader<number, { integer?: boolean; strict?: boolean }>((raw, { integer, strict }) => {
  const isLoose = typeof raw === "string" && !strict;
  const number = isLoose ? asFiniteNumber(Number.parseFloat(raw)) : parseStrictFiniteNumber(raw);
  return integer && number ? Math.trunc(number) : number;
});

export const readStringArrayParam = reader<string[], unknown>((raw) => {
  const list = normalizeSingleOrTrimmedStringList(raw);
  return list.length > 0 ? list : undefined;
});

export const readBooleanParam = reader<boolean, unknown>((raw) =>
  parseBooleanValue(raw, { truthy: ["true"], falsy: ["false"] }),
);

type IntegerReader = (params: Fields, key: string, options?: { max?: number; message?: string }) => number | undefined;

const integerReader =
  (min: number): IntegerReader =>
  (params, key, { max, message } = {}) => {
    const raw = rawParam(params, key) ?? "";
    if (readStringValue(raw)?.trim() === "") return undefined;
    const value = asSafeIntegerInRange(parseStrictFiniteNumber(raw), { min, max });
    if (value !== undefined) return value;
    const range = max === undefined ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new ToolInputError(message ?? `${key} must be a whole number ${range}`);
  };

export const readPositiveIntegerParam = integerReader(1);
export const readNonNegativeIntegerParam = integerReader(0);

/** A result whose text is the value as JSON. */
export const jsonResult = (value: unknown): ToolResult => textResult(JSON.stringify(value, null, 2), value);
