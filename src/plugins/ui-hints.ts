import { isSecretName } from "../config/secret-names.ts";
import { type Fields, isRecord } from "../core/values.ts";

// The gateway and the browser both read this file, so that they agree on what is a secret.

/** One entry of a manifest's `uiHints`. */
export interface Hint {
  label?: string;
  help?: string;
  placeholder?: string;
  sensitive?: boolean;
  advanced?: boolean;
  order?: number;
}

type Path = readonly (string | number)[];

/** The hint for a key. In a hint's dotted name, `*` stands for any key and `[]` for any item. */
export function hintAt(hints: Fields, path: Path): Hint {
  const exact = hints[path.join(".")];
  if (isRecord(exact)) return exact;
  const fits = (name: string): boolean => {
    const keys = name.replaceAll("[]", ".*").split(".");
    return keys.length === path.length && keys.every((key, at) => key === "*" || key === path[at]);
  };
  const found = Object.entries(hints).find(([name]) => /[*[]/.test(name) && fits(name))?.[1];
  return isRecord(found) ? found : {};
}

/** Whether the plugin calls this key a secret, or one that it lies within. */
export const isHintedSecret = (hints: Fields, path: Path): boolean =>
  path.some((_key, at) => hintAt(hints, path.slice(0, at + 1)).sensitive === true);

export const isSecretSchema = (schema: Fields): boolean => schema.writeOnly === true || schema.format === "password";

/** Whether a form should treat the key as a secret. */
export const isSecretField = (hints: Fields, path: Path, schema: Fields): boolean =>
  isHintedSecret(hints, path) || isSecretSchema(schema) || isSecretName(String(path.at(-1)));
