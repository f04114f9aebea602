export {
  collectConditionalChannelFieldAssignments,
  collectSecretInputAssignment,
  collectSimpleChannelFieldAssignments,
  createChannelSecretTargetRegistryEntries,
  createSimpleChannelSecretContract,
  getChannelRecord,
  getChannelSurface,
  hasOwnKey as hasOwnProperty,
  isEnabledFlag,
  normalizeSecretStringValue,
  resolveChannelAccountSurface,
} from "../secrets/contract.ts";
export { hasConfiguredSecretInput as hasConfiguredSecretInputValue } from "../secrets/input.ts";
export { isRecord } from "../values/records.ts";
