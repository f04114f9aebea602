export {
  createChannelExecApprovalProfile,
  isChannelExecApprovalClientEnabledFromConfig,
} from "../approvals/capability.ts";
