export * from "../providers/reasoning-wrappers.ts";
export { createOpenRouterWrapper as createKilocodeWrapper } from "../providers/reasoning-wrappers.ts";
export * from "../providers/service-wrappers.ts";
export { createToolStreamWrapper as createZaiToolStreamWrapper } from "../providers/service-wrappers.ts";
export * from "../providers/stream-families.ts";
export {
  composeProviderStreamWrappers,
  createPayloadPatchStreamWrapper,
  streamWithPayloadPatch,
} from "../providers/streams.ts";
export type * from "../providers/types.ts";
export * from "../providers/written-calls.ts";
