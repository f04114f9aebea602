export { isDangerousNameMatchingEnabled, resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
