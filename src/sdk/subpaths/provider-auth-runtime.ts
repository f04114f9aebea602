export { resolveApiKeyForProvider } from "../providers/profiles.ts";
