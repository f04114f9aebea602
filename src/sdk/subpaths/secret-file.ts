export { readSecretFileSync, tryReadSecretFileSync } from "../secrets/files.ts";
