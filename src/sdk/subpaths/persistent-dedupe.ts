export {
  type ClaimableDedupe,
  createClaimableDedupe,
  createPersistentDedupe,
  migratePersistentDedupeLegacyJsonFile,
  type PersistentDedupe,
  resolvePersistentDedupePluginStateNamespace,
} from "../host/dedupe.ts";
export { createChannelReplayGuard } from "../ingress/replay-guard.ts";
