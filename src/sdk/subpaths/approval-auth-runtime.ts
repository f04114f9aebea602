export {
  createChannelApprovalAuth,
  createResolvedApproverActionAuthAdapter,
  resolveApprovalApprovers,
} from "../access/approvers.ts";
