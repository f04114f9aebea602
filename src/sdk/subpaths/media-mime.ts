export {
  detectMime,
  extensionForMime,
  getFileExtension,
  kindFromMime as mediaKindFromMime,
  mimeTypeFromFilePath,
  normalizeMimeType,
} from "../files/media.ts";
