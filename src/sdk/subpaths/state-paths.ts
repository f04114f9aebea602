export { resolveConfigPath, resolveOAuthDir, resolveStateDir } from "../files/places.ts";
