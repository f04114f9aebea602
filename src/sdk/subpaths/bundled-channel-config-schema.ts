export {
  buildChannelConfigSchema,
  requireAllowlistAllowFrom,
  requireOpenAllowFrom,
} from "../accounts/config-schema.ts";
export {
  AllowFromListSchema,
  BlockStreamingCoalesceSchema,
  buildCatchallMultiAccountChannelSchema,
  buildGroupEntrySchema,
  buildMultiAccountChannelSchema,
  buildNestedDmConfigSchema,
  ChannelGroupEntrySchema,
  ContextVisibilityModeSchema,
  DmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
