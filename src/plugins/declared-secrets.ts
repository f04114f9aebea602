import type { KeyPath } from "../config/key-path.ts";
import { isGivenOutright, mapLeaves } from "../config/redact.ts";
import { type Fields, isRecord, valueAt } from "../core/values.ts";
import { type Section, sectionsOf } from "./config-sections.ts";
import type { PluginPlan } from "./plan.ts";
import { isHintedSecret, isSecretSchema } from "./ui-hints.ts";

/** The names of the properties that a schema marks as secret, at whatever depth. */
function markedNames(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const hasMark = (node: unknown): boolean =>
    isRecord(node) &&
    (isSecretSchema(node) || [node.items, node.additionalProperties, node.anyOf, node.oneOf].flat().some(hasMark));
  return Object.entries(schema).flatMap(([name, node]) => [...(hasMark(node) ? [name] : []), ...markedNames(node)]);
}

/** Tells whether the plugin's hints or schema call a key of this section a secret, whatever its name. */
export function secretTestFor({ schema, hints }: Section): (path: KeyPath) => boolean {
  const marked = new Set<string | number>(markedNames(schema));
  return (path) => isHintedSecret(hints, path) || path.some((key) => marked.has(key));
}

/** The values in a config that their plugins call secret. */
export function declaredSecrets(plans: PluginPlan[], config: Fields): { path: KeyPath; text: string }[] {
  const found: { path: KeyPath; text: string }[] = [];
  const hasSettings = ({ plugin, entry }: PluginPlan): unknown => entry.config ?? entry.instances ?? plugin.channels[0];
  for (const section of plans.filter(hasSettings).flatMap(sectionsOf)) {
    const value = valueAt(config, section.path);
    if (value === undefined) continue;
    const isSecret = secretTestFor(section);
    mapLeaves(value, (leaf, path) => {
      if (isGivenOutright(leaf) && isSecret(path)) found.push({ path: [...section.path, ...path], text: String(leaf) });
    });
  }
  return found;
}
