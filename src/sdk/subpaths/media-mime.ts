export {
  detectMime,
  extensionForMime,
  kindFromMime as mediaKindFromMime,
  mimeTypeFromFilePath,
  normalizeMimeType,
} from "../files/media.ts";
