import { formatPath } from "../../config/key-path.ts";
import { isSecretName } from "../../config/secret-names.ts";
import { withDefaults } from "../../core/json-schema.ts";
import { isRecord, listOf, valueAt } from "../../core/values.ts";
import type { PluginPackage } from "../package.ts";
import { entryPath } from "./entries.ts";

export interface NeededSetting {
  key: string;
  description?: string;
  /** A secret that the schema does not require is likely, but not sure, to be needed. */
  isRequired: boolean;
  command: string;
}

const MOST_GUESSES = 3;

const shellWord = (word: string): string => (/^[\w.@/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The settings that a plugin asks for and has not been given. */
export function neededSettings({ id, configSchema, manifest }: PluginPackage, given: unknown): NeededSetting[] {
  function within(schema: unknown, value: unknown, at: string[]): NeededSetting[] {
    const [properties, required] = [valueAt(schema, ["properties"]), listOf(valueAt(schema, ["required"])) as string[]];
    return [...new Set([...required, ...Object.keys(isRecord(properties) ? properties : {})])].flatMap((name) => {
      const [field, inner, path] = [valueAt(properties, [name]), valueAt(value, [name]), [...at, name]];
      const isRequired = required.includes(name) && (at.length === 0 || value !== undefined);
      if (valueAt(field, ["properties"])) return within(field, inner ?? (isRequired ? {} : undefined), path);
      const hint = valueAt(manifest, ["uiHints", path.join(".")]);
      const isSecret = valueAt(hint, ["sensitive"]) ?? isSecretName(name);
      if (inner !== undefined || !(required.includes(name) || isSecret)) return [];
      const description = valueAt(field, ["description"]) ?? valueAt(hint, ["help"]) ?? valueAt(hint, ["label"]);
      const command = `pulseclaw config set ${shellWord(formatPath([...entryPath(id), "config", ...path]))} VALUE`;
      return [{ key: path.join("."), description: description as string | undefined, isRequired, command }];
    });
  }
  const all = within(configSchema, withDefaults(configSchema, given ?? {}), []);
  return [
    ...all.filter(({ isRequired }) => isRequired),
    ...all.filter(({ isRequired }) => !isRequired).slice(0, MOST_GUESSES),
  ];
}
