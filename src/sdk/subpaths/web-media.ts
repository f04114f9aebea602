export { loadWebMedia, loadWebMedia as loadWebMediaRaw, type WebMediaResult } from "../files/media.ts";
