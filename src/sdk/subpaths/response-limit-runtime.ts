export { readByteStreamWithLimit, readResponseWithLimit } from "../network/bodies.ts";
