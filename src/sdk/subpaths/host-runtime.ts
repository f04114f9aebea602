export { normalizeHostname } from "../network/ssrf.ts";
