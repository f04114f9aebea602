export {
  createLoggedPairingApprovalNotifier,
  createPairingPrefixStripper,
  createTextPairingAdapter,
} from "../access/allow-lists.ts";
export {
  type ChannelPairingController,
  createChannelPairingChallengeIssuer,
  createChannelPairingController,
} from "../channels/pairing.ts";
export { readChannelAllowFromStore } from "../host/pairing.ts";
