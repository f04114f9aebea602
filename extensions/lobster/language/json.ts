import { attempt, type Fields, isRecord, Problem } from "openclaw/plugin-sdk/plugin-kit";

/** `undefined` for text that is not JSON. Trimming also drops a byte order mark. */
export const parseJson = (text: string): unknown => attempt(() => JSON.parse(text.trim()));

/** `subject` names the text in the error: `--args-json`. */
export function requireJson(text: string, subject: string): unknown {
  const value = parseJson(text);
  if (value === undefined) throw new Problem("BAD_INPUT", `${subject} is not valid JSON.`);
  return value;
}

export function requireJsonObject(text: string, subject: string): Fields {
  const value = requireJson(text, subject);
  if (!isRecord(value)) throw new Problem("BAD_INPUT", `${subject} must be a JSON object, such as {"tag":"family"}.`);
  return value;
}

/** A JSON array's members, or any other value alone. */
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** The reverse of `itemsOf`: one item stands for itself. */
export const collapse = (items: unknown[]): unknown => (items.length === 1 ? items[0] : items);
