export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { transcribeFirstAudio } from "../capabilities/understanding.ts";
export {
  buildOutboundMediaLoadOptions,
  detectMime,
  extensionForMime,
  extractOriginalFilename,
  getAgentScopedMediaLocalRoots,
  getDefaultMediaLocalRoots,
  getFileExtension,
  getImageMetadata,
  getMediaDir,
  isVoiceCompatibleAudio,
  kindFromMime,
  kindFromMime as mediaKindFromMime,
  normalizeMimeType,
  saveMediaBuffer,
} from "../files/media.ts";
export { MEDIA_FFMPEG_MAX_AUDIO_DURATION_SECS, runFfmpeg, runFfprobe } from "../host/members.ts";
export { canonicalizeBase64, estimateBase64DecodedBytes, readResponseWithLimit } from "../network/bodies.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
