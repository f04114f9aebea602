import { type Fields, isRecord, memoize } from "../../core/values.ts";
import type { ProviderPlugin, ProviderReplayPolicy } from "./types.ts";

// Every transcript is already repaired for every model. What is left to a policy is whether old reasoning goes back.

interface ReplayOptions {
  dropReasoningFromHistory?: boolean;
}

export const buildOpenAICompatibleReplayPolicy = (
  modelApi?: string,
  { dropReasoningFromHistory = true }: ReplayOptions = {},
): ProviderReplayPolicy => ({
  dropReasoningFromHistory: dropReasoningFromHistory && modelApi === "openai-completions",
});

export const buildHybridAnthropicOrOpenAIReplayPolicy = (context: { modelApi?: string }): ProviderReplayPolicy =>
  buildOpenAICompatibleReplayPolicy(context.modelApi);

/** For Claude and Gemini, whose reasoning is signed and goes back as it came. */
export const buildSignedReplayPolicy = (): ProviderReplayPolicy => ({ dropReasoningFromHistory: false });

export function buildProviderReplayFamilyHooks(
  options: ReplayOptions & { family: string },
): Pick<ProviderPlugin, "buildReplayPolicy"> {
  const mayBeUnsigned = ["openai-compatible", "hybrid-anthropic-openai"].includes(options.family);
  return {
    buildReplayPolicy: ({ modelApi }) =>
      mayBeUnsigned ? buildOpenAICompatibleReplayPolicy(modelApi, options) : buildSignedReplayPolicy(),
  };
}

export const OPENAI_COMPATIBLE_REPLAY_HOOKS = buildProviderReplayFamilyHooks({ family: "openai-compatible" });
export const SIGNED_REPLAY_HOOKS = buildProviderReplayFamilyHooks({ family: "anthropic-by-model" });

/** One schema in place of a union: all its constants as an `enum`, all its objects' fields, or else its first variant. */
function mergeVariants(variants: Fields[]): Fields {
  const [first = {}] = variants;
  const constants = variants.map((variant) => ("const" in variant ? [variant.const] : variant.enum));
  if (constants.every(Array.isArray)) return { type: first.type, enum: constants.flat() };
  if (!variants.every(({ type }) => type === "object")) return first;
  const fields = variants.flatMap(({ properties }) => Object.entries(isRecord(properties) ? properties : {}));
  const merged = fields.map(([name]) => [
    name,
    mergeVariants(fields.flatMap(([other, field]) => (other === name && isRecord(field) ? [field] : []))),
  ]);
  return { type: "object", properties: Object.fromEntries(merged) };
}

function withoutUnions(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutUnions);
  if (!isRecord(schema)) return schema;
  const inner = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, withoutUnions(value)]));
  const { anyOf, oneOf, ...rest } = inner;
  const union = anyOf ?? oneOf;
  if (!Array.isArray(union)) return inner;
  return { ...mergeVariants(union.filter(isRecord).filter(({ type }) => type !== "null")), ...rest };
}

const plainSchemaOf = memoize((parameters: object) => withoutUnions(parameters) as object);

/** Tool schemas as a family of servers accepts them. Only OpenAI's takes unions. */
export function buildProviderToolCompatFamilyHooks(family: string): Pick<ProviderPlugin, "normalizeToolSchemas"> {
  if (family === "openai") return {};
  return {
    normalizeToolSchemas: ({ tools }) => tools.map((tool) => ({ ...tool, parameters: plainSchemaOf(tool.parameters) })),
  };
}
