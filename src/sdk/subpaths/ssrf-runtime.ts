export {
  createLegacyPrivateNetworkDoctorContract,
  hasLegacyFlatAllowPrivateNetworkAlias,
  migrateLegacyFlatAllowPrivateNetworkAlias,
} from "../accounts/migrations.ts";
export { formatErrorMessage } from "../values/errors.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
