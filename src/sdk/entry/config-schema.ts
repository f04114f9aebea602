import { describeViolation, findViolation, type JsonSchema, withDefaults } from "../../core/json-schema.ts";
import { lazy } from "../../core/values.ts";
import { requireEntry } from "../../host/dist.ts";
import type { ConfigParseResult, OpenClawPluginConfigSchema } from "./plugin-entry.ts";

/** A schema of any major version of zod, from the plugin's own copy. */
export interface ZodLike {
  safeParse(value: unknown): ConfigParseResult;
}

type SchemaOptions = Pick<OpenClawPluginConfigSchema, "safeParse" | "uiHints">;

/** The JSON Schema of what a zod schema accepts. Zod 3 cannot say, so its schemas read as any object. */
function jsonSchemaOfZod(schema: ZodLike): JsonSchema {
  if (!("_zod" in schema)) return { type: "object", additionalProperties: true };
  const { toJSONSchema } = requireEntry<typeof import("zod")>("sdk/zod");
  return toJSONSchema(schema as never, { target: "draft-07", io: "input", unrepresentable: "any" });
}

/** Describes a plugin's config with a JSON Schema, whose defaults parsing fills in. */
export function buildJsonPluginConfigSchema(schema: JsonSchema, options?: SchemaOptions): OpenClawPluginConfigSchema {
  const safeParse = (value: unknown): ConfigParseResult => {
    const data = withDefaults(schema, value);
    const violation = findViolation(schema, data ?? {});
    if (!violation) return { success: true, data };
    const issue = { path: violation.path, message: describeViolation(violation, "The config") };
    return { success: false, error: { issues: [issue] } };
  };
  return { safeParse, ...options, jsonSchema: schema };
}

/** Checks any value against a JSON Schema, and reports the first thing that is wrong. */
export function validateJsonSchemaValue(check: {
  schema: JsonSchema;
  value: unknown;
  applyDefaults?: boolean;
}): { ok: true; value: unknown } | { ok: false; errors: Record<"path" | "message" | "text", string>[] } {
  const value = check.applyDefaults ? withDefaults(check.schema, check.value) : check.value;
  const violation = findViolation(check.schema, value);
  if (!violation) return { ok: true, value };
  const path = violation.path.join(".") || "<root>";
  return { ok: false, errors: [{ path, message: violation.message, text: `${path}: ${violation.message}` }] };
}

/** Describes a plugin's config with a zod schema. */
export function buildPluginConfigSchema(schema: ZodLike, options?: SchemaOptions): OpenClawPluginConfigSchema {
  const jsonSchema = lazy(() => jsonSchemaOfZod(schema));
  return {
    safeParse: (value) => schema.safeParse(value),
    ...options,
    get jsonSchema() {
      return jsonSchema();
    },
  };
}
