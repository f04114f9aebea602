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
  DmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
} from "../accounts/zod-schemas.ts";
