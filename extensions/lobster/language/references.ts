import { type Fields, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { parseJson } from "./json.ts";

/** What a step left behind. Later steps read these fields as `$ID.FIELD`. */
export interface StepResult {
  stdout?: string;
  json?: unknown;
  skipped?: boolean;
  approved?: boolean;
  approvedBy?: string;
  error?: boolean;
  errorMessage?: string;
  subject?: unknown;
  response?: unknown;
}

/** All that a reference can point at. */
export interface Values {
  args: Fields;
  results: ReadonlyMap<string, StepResult>;
}

export const STEP_REFERENCE = /\$([\w-]+)\.(\w+(?:\.\w+)*)/;
const REFERENCE = new RegExp(String.raw`\$\{([\w-]+)\}|${STEP_REFERENCE.source}`);
const EVERY_REFERENCE = new RegExp(REFERENCE, "g");
const REFERENCE_HERE = new RegExp(REFERENCE, "y");
const ONLY_A_STEP_REFERENCE = new RegExp(`^\\s*${STEP_REFERENCE.source}\\s*$`);

export const hasReference = (text: string): boolean => REFERENCE.test(text);

export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The value at a dotted path. `.` and `this` are the root itself. */
export function atPath(root: unknown, path: string): unknown {
  return path === "this" ? root : valueAt(root, path.split(".").filter(Boolean));
}

/** The variable through which a program gets an argument: `user-id` is `LOBSTER_ARG_USER_ID`. */
export function variableOf(argument: string): string {
  return `LOBSTER_ARG_${(argument.toUpperCase().match(/[A-Z0-9]+/g) ?? []).join("_")}`;
}

/** `undefined` when the name is no argument or earlier step, and so belongs to the shell or to the text. */
function resolve([, argument, id = "", path = ""]: RegExpExecArray, { args, results }: Values): string | undefined {
  if (argument) return Object.hasOwn(args, argument) ? asText(args[argument]) : undefined;
  if (!results.has(id)) return undefined;
  const isFlag = path === "approved" || path === "skipped";
  return asText(atPath(results.get(id), path) ?? (isFlag ? false : undefined));
}

/** The reference that starts exactly at `index`, if one does. */
export function referenceAt(
  text: string,
  index: number,
  values: Values,
): { length: number; value: string } | undefined {
  REFERENCE_HERE.lastIndex = index;
  const match = REFERENCE_HERE.exec(text);
  const value = match ? resolve(match, values) : undefined;
  return match && value !== undefined ? { length: match[0].length, value } : undefined;
}

/** Replaces references in one pass, so that a value which looks like a reference stays as it is. */
export function fill(text: string, values: Values, encode?: (value: string, before: string) => string): string {
  let [filled, from] = ["", 0];
  for (const match of text.matchAll(EVERY_REFERENCE)) {
    const value = resolve(match, values);
    if (value === undefined) continue;
    filled += text.slice(from, match.index) + (encode ? encode(value, text.slice(0, match.index)) : value);
    from = match.index + match[0].length;
  }
  return filled + text.slice(from);
}

/** Writes a value so that, after the JSON text `before`, it is part of one string or is one whole value. */
export function encodeForJson(value: string, before: string): string {
  const isInString = before.replace(/\\./gs, "").split('"').length % 2 === 0;
  if (isInString) return JSON.stringify(value).slice(1, -1);
  return parseJson(value) === undefined ? JSON.stringify(value) : value;
}

/** The step that `source` points at, when it is one reference and nothing more. */
export function soleStepOf(source: unknown): { id: string; path: string } | undefined {
  const [, id, path] = (typeof source === "string" && ONLY_A_STEP_REFERENCE.exec(source)) || [];
  return id && path ? { id, path } : undefined;
}

/** A step's `stdin` or `for_each`. A lone reference keeps its type, and other text is filled in. */
export function inputFrom(source: unknown, values: Values): unknown {
  const sole = soleStepOf(source);
  if (sole) return atPath(values.results.get(sole.id), sole.path);
  return typeof source === "string" ? fill(source, values) : source;
}
