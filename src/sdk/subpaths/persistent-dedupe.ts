export {
  type ClaimableDedupe,
  createClaimableDedupe,
  createPersistentDedupe,
  migratePersistentDedupeLegacyJsonFile,
  type PersistentDedupe,
  resolvePersistentDedupePluginStateNamespace,
} from "../host/dedupe.ts";
