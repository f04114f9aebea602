export { generateSecureToken, generateSecureUuid } from "../secrets/tokens.ts";
