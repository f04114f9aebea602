export { saveMediaBuffer, saveMediaStream } from "../files/media.ts";
