import * as z from "zod";
import { without } from "./section.ts";
import {
  AllowFromListSchema,
  BlockStreamingChunkSchema,
  ChannelDeliveryStreamingConfigSchema,
  DmPolicySchema,
  flag,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
  ReplyToModeSchema,
  size,
  texts,
} from "./zod-schemas.ts";

// The parts of an account's schema that the larger channels share.

const commandText = z.enum(["raw", "status"]).optional();
const flagOrAuto = z.union([z.boolean(), z.literal("auto")]).optional();

export const ChannelDangerouslyAllowNameMatchingSchema = flag;
export const MSTeamsReplyStyleSchema = z.enum(["thread", "top-level"]);
export const ProviderCommandsSchema = z.strictObject({ native: flagOrAuto, nativeSkills: flagOrAuto }).optional();
export const ChannelImplicitMentionsSchema = z.strictObject({
  replyToBot: flag,
  quotedBot: flag,
  threadParticipation: flag,
});
export const MentionPatternsPolicySchema = z.strictObject({
  mode: z.enum(["allow", "deny"]).optional(),
  allowIn: texts,
  denyIn: texts,
});
export const ChannelBotLoopProtectionSchema = z.strictObject({
  enabled: flag,
  maxEventsPerWindow: size,
  windowSeconds: size,
  cooldownSeconds: size,
});

export const ChannelStreamingProgressSchema = z.strictObject({
  label: z.union([z.string(), z.literal(false)]).optional(),
  labels: texts,
  maxLines: size,
  maxLineChars: size,
  toolProgress: flag,
  commandText,
  commentary: flag,
  narration: flag,
});

export const ChannelPreviewStreamingConfigSchema = ChannelDeliveryStreamingConfigSchema.extend({
  mode: z.enum(["off", "partial", "block", "progress"]).optional(),
  preview: z.strictObject({ chunk: BlockStreamingChunkSchema.optional(), toolProgress: flag, commandText }).optional(),
  progress: ChannelStreamingProgressSchema.optional(),
});

export const buildChannelAllowBotsSchema = (options?: { allowMentions?: boolean }): z.ZodType =>
  options?.allowMentions ? z.union([z.boolean(), z.literal("mentions")]).optional() : flag;

export const buildChannelExecApprovalsSchema = (approver: z.ZodType, extra?: z.ZodRawShape): z.ZodType =>
  z
    .strictObject({
      enabled: flagOrAuto,
      approvers: z.array(approver).optional(),
      agentFilter: texts,
      sessionFilter: texts,
      target: z.enum(["dm", "channel", "both"]).optional(),
      ...extra,
    })
    .optional();

export function buildChannelReactionShape(options: {
  notificationModes?: string[];
  reactionAllowlist?: boolean;
  reactionLevels?: string[];
  ackReaction?: z.ZodType;
}): z.ZodRawShape {
  const { notificationModes, reactionAllowlist, reactionLevels, ackReaction } = options;
  return {
    ...(notificationModes && { reactionNotifications: z.enum(notificationModes).optional() }),
    ...(reactionAllowlist && { reactionAllowlist: AllowFromListSchema }),
    ...(reactionLevels && { reactionLevel: z.enum(reactionLevels).optional() }),
    ...(ackReaction && { ackReaction }),
  };
}

/** The usual settings of an account, with the channel's own schemas for some. Only the root has default policies. */
export function buildChannelAccountSchemaParts({
  omit,
  ...own
}: {
  omit?: string[];
} = {}): Record<"accountShape" | "rootPolicyShape", z.ZodRawShape> {
  const shape = {
    ...without(ReplyRuntimeConfigSchemaShape, ["chunkMode", "blockStreaming", "blockStreamingCoalesce"]),
    name: z.string().optional(),
    enabled: flag,
    capabilities: texts,
    markdown: MarkdownConfigSchema,
    configWrites: flag,
    dmPolicy: DmPolicySchema.optional(),
    groupPolicy: GroupPolicySchema.optional(),
    allowFrom: AllowFromListSchema,
    groupAllowFrom: AllowFromListSchema,
    defaultTo: z.string().optional(),
    mentionPatterns: MentionPatternsPolicySchema.optional(),
    heartbeatVisibility: z.strictObject({ showOk: flag, showAlerts: flag, useIndicator: flag }).optional(),
    healthMonitor: z.strictObject({ enabled: flag }).optional(),
    replyToMode: ReplyToModeSchema.optional(),
    ...own,
  };
  return {
    accountShape: without(shape, omit) as z.ZodRawShape,
    rootPolicyShape: {
      dmPolicy: DmPolicySchema.default("pairing"),
      groupPolicy: GroupPolicySchema.default("allowlist"),
    },
  };
}

/** Marks a setting as a secret, in the JSON Schema that forms are drawn from. */
export const registerSensitiveConfigSchema = (schema: z.ZodType): z.ZodType =>
  schema.register(z.globalRegistry, { writeOnly: true });
