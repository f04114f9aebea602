export {
  basenameFromMediaSource,
  fileExists,
  isPathInside,
  isPathStrictlyInside,
  readRegularFile,
  resolvePreferredOpenClawTmpDir,
  safeFileURLToPath,
  statRegularFileSync,
} from "../files/places.ts";
export { root } from "../files/root.ts";
