import { isRecord } from "../core/values.ts";
import { type KeyPath, startsWith } from "./key-path.ts";
import { isSecretPath } from "./secret-names.ts";
import { isSecretRef } from "./secrets.ts";

export const REDACTED = "[redacted]";

/** A copy with each plain value, and each secret reference, changed. */
export function mapLeaves(
  value: unknown,
  change: (leaf: unknown, path: KeyPath) => unknown,
  path: KeyPath = [],
): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isRecord(value) || isSecretRef(value)) return change(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]));
}

/** Whether the value itself is there to be read. A reference, such as a bare `${NAME}`, gives nothing away. */
export const isGivenOutright = (leaf: unknown): leaf is string | number =>
  typeof leaf === "string" ? !/^(\$\{\w+\})?$/.test(leaf) : typeof leaf === "number";

const PASSWORDS_IN_URLS = [
  /(?<=[?&]\w*password=)[^\s&]+/gi,
  /(?<=:\/\/[^\s:/@]*:)[^\s/@]+(?=@)/,
  // A database's password is often pasted in without escaping.
  /(?<=^\s*postgres(?:ql)?:\/\/[^:/]*:).+(?=@)/i,
];

/** A copy that is safe to show. `at` is where in the config the value sits, and `also` has more paths to hide. */
export function redactSecrets<Value>(value: Value, at: KeyPath = [], also: KeyPath[] = []): Value {
  const redact = (leaf: unknown, path: KeyPath): unknown => {
    if (!isGivenOutright(leaf)) return leaf;
    if (also.some((hidden) => startsWith(path, hidden))) return REDACTED;
    if (typeof leaf === "number") return leaf;
    const isHidden = isSecretPath(path) || path[0] === "env";
    return isHidden ? REDACTED : PASSWORDS_IN_URLS.reduce((text, password) => text.replace(password, REDACTED), leaf);
  };
  return mapLeaves(value, redact, at) as Value;
}
