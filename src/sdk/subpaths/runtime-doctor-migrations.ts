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
