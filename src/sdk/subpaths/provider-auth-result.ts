export { buildOauthProviderAuthResult } from "../providers/auth.ts";
