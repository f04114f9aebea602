import { type JsonSchema, keysOfPointer } from "../core/json-schema.ts";
import type { Scope } from "../core/scope.ts";
import { attempt, isRecord, listOf, memoize, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Tool } from "./tool.ts";

// The validator meets a fault only when a call's arguments lead to it. Looking at every schema would slow the start,
// so it is done when someone asks how the plugins are.

const TYPES: unknown[] = ["string", "number", "integer", "boolean", "object", "array", "null"];
const SCHEMAS_BY_NAME = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMAS = ["items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"];

/** Each schema inside a schema, with the path to it. */
function partsOf(root: JsonSchema): Map<JsonSchema, string[]> {
  const parts = new Map([[root, [] as string[]]]);
  for (const [schema, path] of parts) {
    for (const keyword of [...SCHEMAS_BY_NAME, ...SCHEMA_LISTS, ...SCHEMAS]) {
      const held = schema[keyword];
      const isMany = Array.isArray(held) || SCHEMAS_BY_NAME.includes(keyword);
      for (const [key, part] of isMany ? Object.entries(held ?? {}) : [[undefined, held] as const]) {
        if (isRecord(part) && !parts.has(part)) parts.set(part, [...path, keyword, ...listOf(key)]);
      }
    }
  }
  return parts;
}

const isSchema = (part: unknown): boolean => isRecord(part) || typeof part === "boolean";

const isPattern = (text: unknown): boolean => attempt(() => new RegExp(String(text), "u")) !== undefined;

function leadsSomewhere(ref: string, root: JsonSchema, parts: JsonSchema[]): boolean {
  const [id, fragment = ""] = ref.split("#");
  const base = id ? parts.find(({ $id }) => $id === id) : root;
  if (fragment && !fragment.startsWith("/")) return parts.some((part) => part.$anchor === fragment || part.$id === ref);
  return valueAt(base, keysOfPointer(fragment)) !== undefined;
}

function faultIn(schema: JsonSchema, root: JsonSchema, parts: JsonSchema[]): string | undefined {
  const { type, $ref, pattern, properties, patternProperties } = schema;
  const oddType = listOf(type).find((name) => !TYPES.includes(name));
  if (oddType !== undefined) return `${JSON.stringify(oddType)} is not a type`;
  if (typeof $ref === "string" && !leadsSomewhere($ref, root, parts)) return `the $ref "${$ref}" leads nowhere`;
  const oddPattern = [...listOf(pattern), ...Object.keys(patternProperties ?? {})].find((text) => !isPattern(text));
  if (oddPattern !== undefined) return `the pattern ${oddPattern} is not a regular expression in Unicode mode`;
  const noList = ["required", "enum", ...SCHEMA_LISTS].find((key) => !Array.isArray(schema[key] ?? []));
  if (noList) return `"${noList}" must be a list`;
  if (!isRecord(properties ?? {})) return '"properties" must be an object';
  const [noSchema] = Object.entries(properties ?? {}).find(([, part]) => !isSchema(part)) ?? [];
  return noSchema && `the property "${noSchema}" must be a schema, such as {"type": "string"}`;
}

const firstFaultOf = memoize((root: JsonSchema): string => {
  const parts = partsOf(root);
  const all = [...parts.keys()];
  for (const [schema, path] of parts) {
    const fault = faultIn(schema, root, all);
    if (fault) return path.length > 0 ? `at ${path.join(".")}, ${fault}` : fault;
  }
  return "";
});

/** Puts a warning in the status of each plugin with a broken schema. `made` are tools that came from factories. */
export function warnOfBrokenSchemas({ registry }: Host, made: { scope: Scope; tool: Tool }[] = []): void {
  const fixed = registry
    .list("tool")
    .flatMap(({ item: { tools }, scope }) => (Array.isArray(tools) ? tools.map((tool) => ({ tool, scope })) : []));
  for (const { tool, scope } of [...fixed, ...made]) {
    const fault = firstFaultOf(tool.parameters);
    if (!fault) continue;
    scope.warn(`The schema of the tool "${tool.name}" is broken: ${fault}. Calls may fail, and models may refuse it.`);
  }
}
