export * from "../accounts/account-schemas.ts";
export { buildJsonChannelConfigSchema, refineChannelDmPolicy } from "../accounts/config-schema.ts";
export {
  BlockStreamingChunkSchema,
  ChannelDeliveryStreamingConfigSchema,
  ChannelStreamingBlockSchema,
  ReplyToModeSchema,
  TextChunkModeSchema,
} from "../accounts/zod-schemas.ts";
export * from "./bundled-channel-config-schema.ts";
