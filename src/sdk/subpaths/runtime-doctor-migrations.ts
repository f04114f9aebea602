export {
  asObjectRecord,
  createLegacyPrivateNetworkDoctorContract,
  defineChannelAliasMigration,
  hasLegacyAccountStreamingAliases,
  hasLegacyFlatAllowPrivateNetworkAlias,
  migrateLegacyFlatAllowPrivateNetworkAlias,
  normalizeChannelConfigEntries,
} from "../accounts/migrations.ts";
