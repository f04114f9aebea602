import { download } from "../../../media/download.ts";
import {
  detectMime,
  getImageMetadata,
  isVoiceCompatibleAudio,
  kindFromMime,
  loadWebMedia,
} from "../../../sdk/files/media.ts";

export function mediaRuntime() {
  return {
    download,
    loadWebMedia,
    detectMime,
    getImageMetadata,
    isVoiceCompatibleAudio,
    mediaKindFromMime: kindFromMime,
  };
}
