export { resolveConfiguredAcpBindingRecord } from "../channels/unused-features.ts";
