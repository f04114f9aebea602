import * as z from "zod";
import { without } from "./section.ts";

// The parts that channels build their config schemas from.

const count = z.int().min(0).optional();
export const size = z.int().positive().optional();
export const flag = z.boolean().optional();
export const texts = z.array(z.string()).optional();

export const AllowFromListSchema = z.array(z.union([z.string(), z.number()])).optional();
export const DmPolicySchema = z.enum(["pairing", "allowlist", "open", "disabled"]);
export const GroupPolicySchema = z.enum(["open", "disabled", "allowlist"]);
export const ReplyToModeSchema = z.enum(["off", "first", "all", "batched"]);
export const ContextVisibilityModeSchema = z.enum(["all", "allowlist", "allowlist_quote"]);
export const TextChunkModeSchema = z.enum(["length", "newline"]);
export const MarkdownTableModeSchema = z.enum(["off", "bullets", "code", "block"]);
export const MarkdownConfigSchema = z.strictObject({ tables: MarkdownTableModeSchema.optional() }).optional();
export const DmConfigSchema = z.strictObject({ historyLimit: count });
export const ToolPolicySchema = z.strictObject({ allow: texts, alsoAllow: texts, deny: texts }).optional();
export const BlockStreamingCoalesceSchema = z.strictObject({ minChars: size, maxChars: size, idleMs: count });

export const BlockStreamingChunkSchema = z.strictObject({
  minChars: size,
  maxChars: size,
  breakPreference: z.enum(["paragraph", "newline", "sentence"]).optional(),
});

export const ChannelStreamingBlockSchema = z.strictObject({
  enabled: flag,
  coalesce: BlockStreamingCoalesceSchema.optional(),
});

export const ChannelDeliveryStreamingConfigSchema = z.strictObject({
  chunkMode: TextChunkModeSchema.optional(),
  block: ChannelStreamingBlockSchema.optional(),
});

/** Has the flat streaming keys of older releases beside the `streaming` object of newer ones. */
export const ReplyRuntimeConfigSchemaShape = {
  historyLimit: count,
  dmHistoryLimit: count,
  contextVisibility: ContextVisibilityModeSchema.optional(),
  dms: z.record(z.string(), DmConfigSchema.optional()).optional(),
  textChunkLimit: size,
  streaming: ChannelDeliveryStreamingConfigSchema.optional(),
  chunkMode: TextChunkModeSchema.optional(),
  blockStreaming: flag,
  blockStreamingCoalesce: BlockStreamingCoalesceSchema.optional(),
  responsePrefix: z.string().optional(),
  mediaMaxMb: z.number().positive().optional(),
};

export const ChannelGroupEntrySchema = z.strictObject({
  requireMention: flag,
  tools: ToolPolicySchema,
  toolsBySender: z.record(z.string(), ToolPolicySchema).optional(),
  skills: texts,
  enabled: flag,
  allowFrom: AllowFromListSchema,
  systemPrompt: z.string().optional(),
});

export const buildGroupEntrySchema = (extra?: z.ZodRawShape, options?: { omit?: string[] }): z.ZodObject =>
  z.strictObject({ ...(without(ChannelGroupEntrySchema.shape, options?.omit) as z.ZodRawShape), ...extra });

export const buildNestedDmConfigSchema = (extra?: z.ZodRawShape): z.ZodOptional<z.ZodObject> =>
  z.object({ enabled: flag, policy: DmPolicySchema.optional(), allowFrom: AllowFromListSchema, ...extra }).optional();

interface MultiAccountOptions {
  accountSchema?: z.ZodType;
  optionalAccount?: boolean;
  /** Applied to the channel and to each account. */
  refine?(value: unknown, context: z.RefinementCtx): void;
}

/** A channel's schema with `accounts` and `defaultAccount` added. */
export function buildMultiAccountChannelSchema(base: z.ZodObject, options: MultiAccountOptions = {}): z.ZodObject {
  const refined = <Schema extends z.ZodType>(schema: Schema): Schema =>
    options.refine ? schema.superRefine(options.refine) : schema;
  const account = refined(options.accountSchema ?? base);
  const accounts = z.record(z.string(), options.optionalAccount ? account.optional() : account).optional();
  return refined(base.extend({ accounts, defaultAccount: z.string().optional() }));
}

export const buildCatchallMultiAccountChannelSchema = (account: z.ZodObject): z.ZodObject =>
  buildMultiAccountChannelSchema(account);

const secretRef = z.object({
  source: z.enum(["env", "file", "exec"]),
  provider: z.string().optional(),
  id: z.string(),
});

export const buildSecretInputSchema = (): z.ZodType => z.union([z.string(), secretRef]);
export const buildOptionalSecretInputSchema = (): z.ZodType => buildSecretInputSchema().optional();
export const buildSecretInputArraySchema = (): z.ZodType => z.array(buildSecretInputSchema());
