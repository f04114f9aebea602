export { bufferToBlobPart, canonicalizeBase64 } from "../network/bodies.ts";
