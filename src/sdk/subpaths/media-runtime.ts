export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export {
  buildOutboundMediaLoadOptions,
  detectMime,
  extensionForMime,
  getAgentScopedMediaLocalRoots,
  getDefaultMediaLocalRoots,
  getImageMetadata,
  getMediaDir,
  isVoiceCompatibleAudio,
  kindFromMime,
  kindFromMime as mediaKindFromMime,
  normalizeMimeType,
} from "../files/media.ts";
export { readResponseWithLimit } from "../network/bodies.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
