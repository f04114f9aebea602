import { ERROR_CODES, type ErrorCode, Problem } from "../../../core/errors.ts";
import { type Fields, isThenable } from "../../../core/values.ts";

/** What cannot be copied stays in its process, and the other side gets a number for it. */
export interface References {
  sendFunction(action: (...args: never[]) => unknown, holder: unknown): number;
  receiveFunction(id: number): (...args: unknown[]) => Promise<unknown>;
  sendSignal(signal: AbortSignal): number;
  receiveSignal(id: number): AbortSignal;
}

const DEEPEST = 500;

/** Turns a value into JSON data. Every array in the result is `[tag, ...parts]`, so no user's data can pose as one. */
export function encode(value: unknown, references: References, holder?: unknown, depth = 0): unknown {
  switch (typeof value) {
    case "string":
    case "boolean":
      return value;
    case "number":
      return Number.isFinite(value) ? value : ["number", String(value)];
    case "bigint":
      return ["bigint", String(value)];
    case "function":
      return ["function", references.sendFunction(value as () => unknown, holder)];
    case "object":
      return value === null ? null : encodeObject(value, references, depth);
    default:
      return ["undefined"];
  }
}

function encodeObject(value: object, references: References, depth: number): unknown {
  if (depth > DEEPEST) {
    throw new Problem(
      "LIMIT_EXCEEDED",
      `A value that is circular, or nested more than ${DEEPEST} deep, cannot leave its process.`,
    );
  }
  const inner = (part: unknown): unknown => encode(part, references, value, depth + 1);
  if (Array.isArray(value)) return ["array", Array.from(value, inner)];
  const isPlain = Object.getPrototypeOf(value) === Object.prototype && !(Symbol.asyncIterator in value);
  const special = isPlain ? undefined : specialParts(value, references);
  if (special) return [special[0], ...special.slice(1).map(inner)];
  if (!isPlain && "toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
  const fields: Fields = Object.create(null);
  for (const key of Object.keys(value)) fields[key] = inner((value as Fields)[key]);
  return fields;
}

function specialParts(value: object, references: References): [tag: string, ...parts: unknown[]] | undefined {
  if (value instanceof Uint8Array) {
    return ["bytes", Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64")];
  }
  if (value instanceof AbortSignal)
    return value.aborted ? ["aborted", value.reason] : ["signal", references.sendSignal(value)];
  if (value instanceof Error) {
    const { name, message, stack, code } = value as NodeJS.ErrnoException;
    return ["error", { ...primitiveFields(value), name, message, stack, code }];
  }
  if (value instanceof Date) return ["date", value.getTime()];
  if (value instanceof RegExp) return ["regexp", value.source, value.flags];
  if (value instanceof URL) return ["url", value.href];
  if (value instanceof Map) return ["map", [...value]];
  if (value instanceof Set) return ["set", [...value]];
  if (value instanceof ArrayBuffer) return specialParts(new Uint8Array(value), references);
  if (ArrayBuffer.isView(value)) return ["list", Array.from(value as Float32Array)];
  if (isThenable(value)) return ["promise", () => value];
  if (Symbol.asyncIterator in value) return ["iterable", ...iteratorCalls(value as AsyncIterable<unknown>)];
  return undefined;
}

/** An error's other fields tend to hold sockets and requests, which are circular and may carry secrets. */
function primitiveFields(error: Error): Fields {
  return Object.fromEntries(Object.entries(error).filter(([, field]) => Object(field) !== field));
}

/** The reader asks for each item, so a slow reader holds the source back. */
function iteratorCalls(source: AsyncIterable<unknown>): [next: () => unknown, stop: () => unknown] {
  let iterator: AsyncIterator<unknown> | undefined;
  const next = (): unknown => {
    iterator ??= source[Symbol.asyncIterator]();
    return iterator.next();
  };
  return [next, async () => void (await iterator?.return?.())];
}

type Remote = () => Promise<never>;

const DECODERS = new Map<string, (references: References, ...parts: never[]) => unknown>(
  Object.entries({
    undefined: () => undefined,
    number: (_, text: string) => Number(text),
    bigint: (_, text: string) => BigInt(text),
    function: (references, id: number) => references.receiveFunction(id),
    signal: (references, id: number) => references.receiveSignal(id),
    aborted: (_, reason: unknown) => AbortSignal.abort(reason),
    bytes: (_, base64: string) => Buffer.from(base64, "base64"),
    error: (_, fields: Fields) => errorOf(fields),
    date: (_, time: number) => new Date(time),
    regexp: (_, source: string, flags: string) => new RegExp(source, flags),
    url: (_, href: string) => new URL(href),
    map: (_, entries: [unknown, unknown][]) => new Map(entries),
    set: (_, items: unknown[]) => new Set(items),
    list: (_, items: unknown[]) => items,
    promise: (_, settle: Remote) => settle(),
    iterable: (_, next: Remote, stop: Remote) => ({
      next,
      return: async (value: unknown) => stop().then(() => ({ done: true, value })),
      [Symbol.asyncIterator]() {
        return this;
      },
    }),
  } satisfies Record<string, (references: References, ...parts: never[]) => unknown>),
);

export function decode(data: unknown, references: References): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (!Array.isArray(data)) {
    for (const key of Object.keys(data)) (data as Fields)[key] = decode((data as Fields)[key], references);
    return data;
  }
  const [tag, ...parts] = data;
  if (tag === "array") return (parts[0] as unknown[]).map((item) => decode(item, references));
  const decoder = DECODERS.get(tag);
  if (!decoder) throw new Problem("BAD_INPUT", "The other process sent a value of an unknown kind.");
  return decoder(references, ...(parts.map((part) => decode(part, references)) as never[]));
}

function errorOf(fields: Fields): Error {
  const isProblem = fields.name === "Problem" && ERROR_CODES.includes(fields.code as ErrorCode);
  const error = isProblem ? new Problem(fields.code as ErrorCode, "") : new Error();
  for (const [key, value] of Object.entries(fields)) {
    const enumerable = !["name", "message", "stack"].includes(key);
    if (value !== undefined)
      Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}
