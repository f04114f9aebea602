export { loadWebMedia, type WebMediaResult } from "../files/media.ts";
