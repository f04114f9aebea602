export {
  applyModelOverrideToSessionEntry,
  applyModelOverrideToSessionEntry as applyModelOverrideWithAuthProfileCompatibility,
} from "../../dialects/openclaw/runtime/session-facts.ts";
export { resolveAgentMaxConcurrent } from "../agent/settings.ts";
