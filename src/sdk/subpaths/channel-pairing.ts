export {
  type ChannelPairingController,
  createChannelPairingChallengeIssuer,
  createChannelPairingController,
} from "../channels/pairing.ts";
