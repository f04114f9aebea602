import { messageOf } from "../core/errors.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { type Environment, interpolate } from "./environment.ts";
import type { KeyPath } from "./key-path.ts";
import { isSecretName, isSecretPath } from "./secret-names.ts";
import { isSecretRef, resolveSecret } from "./secrets.ts";

/** Something wrong at one key. The text follows the key's name in a sentence. */
export interface Finding {
  path: KeyPath;
  text: string;
}

export interface Resolution {
  config: Fields;
  secrets: string[];
  /** For each value that came from a reference, the reference as written. */
  references: Map<string, unknown>;
  unresolved: Finding[];
}

/** Replaces every `${NAME}` and secret reference with its value. */
export function resolveReferences(written: Fields, env: Environment, envFile: string): Resolution {
  const result: Resolution = { config: {}, secrets: [], references: new Map(), unresolved: [] };

  function resolveText(text: string, path: KeyPath): string {
    const filled = interpolate(text, env, (name) => {
      const value = env[name];
      if (!value)
        result.unresolved.push({ path, text: `needs ${name}, which is not set. Export it, or add it to ${envFile}` });
      else if (isSecretName(name)) result.secrets.push(value);
    });
    if (filled !== text) result.references.set(filled, text);
    if (isSecretPath(path) && !filled.includes("${")) result.secrets.push(filled);
    return filled;
  }

  function resolve(value: unknown, path: KeyPath): unknown {
    if (typeof value === "string") return resolveText(value, path);
    if (Array.isArray(value)) return value.map((item, index) => resolve(item, [...path, index]));
    if (!isRecord(value)) return value;
    if (!isSecretRef(value) || path[0] === "secrets") {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, [...path, key])]));
    }
    let secret = `\${${value.id}}`;
    try {
      secret = resolveSecret(value, { secrets: providers }, env) as string;
      result.secrets.push(secret);
    } catch (error) {
      result.unresolved.push({ path, text: `has no value: ${messageOf(error).replace(/\.$/, "")}` });
    }
    result.references.set(secret, value);
    return secret;
  }

  const providers = resolve(written.secrets, ["secrets"]);
  const sections = Object.entries(written).map(([key, item]) => [
    key,
    key === "secrets" ? providers : resolve(item, [key]),
  ]);
  result.config = Object.fromEntries(sections);
  return result;
}
