export { fileExists, readRegularFile, resolvePreferredOpenClawTmpDir, statRegularFileSync } from "../files/places.ts";
