export {
  type ClaimableDedupe,
  createClaimableDedupe,
  createPersistentDedupe,
  migratePersistentDedupeLegacyJsonFile,
  type PersistentDedupe,
  resolvePersistentDedupePluginStateNamespace,
  runClaimableDedupeClaimLoop,
} from "../host/dedupe.ts";
export { createChannelReplayGuard } from "../ingress/replay-guard.ts";
