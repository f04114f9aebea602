export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { transcribeFirstAudio } from "../capabilities/understanding.ts";
export {
  MediaFetchError,
  readRemoteMediaBuffer,
  readRemoteMediaBuffer as fetchRemoteMedia,
  saveRemoteMedia,
  saveResponseMedia,
  unlinkIfExists,
} from "../files/downloads.ts";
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
  isVoiceCompatibleAudio as isVoiceMessageCompatibleAudio,
  kindFromMime,
  kindFromMime as mediaKindFromMime,
  normalizeMimeType,
  saveMediaBuffer,
} from "../files/media.ts";
export { MEDIA_FFMPEG_MAX_AUDIO_DURATION_SECS, runFfmpeg, runFfprobe } from "../host/programs.ts";
export {
  canonicalizeBase64,
  estimateBase64DecodedBytes,
  parseMediaContentLength,
  readResponseWithLimit,
} from "../network/bodies.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
export { normalizePollInput } from "../tools/actions.ts";
