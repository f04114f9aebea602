export { normalizeLegacyDmAliases } from "../accounts/dm-access.ts";
export {
  asObjectRecord,
  createLegacyPrivateNetworkDoctorContract,
  defineChannelAliasMigration,
  defineKeyMoveMigration,
  defineStrayPluginEntryConfigMigration,
  hasLegacyAccountStreamingAliases,
  hasLegacyFlatAllowPrivateNetworkAlias,
  migrateLegacyFlatAllowPrivateNetworkAlias,
  normalizeChannelConfigEntries,
} from "../accounts/migrations.ts";
