export { readStoreAllowFromForDmPolicy as readChannelIngressStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export {
  createChannelIngressResolver,
  resolveChannelMessageIngress,
  resolveStableChannelMessageIngress,
} from "../ingress/access.ts";
export { channelIngressRoutes } from "../ingress/facts.ts";
export {
  defineStableChannelIngressIdentity,
  type IdentifierAuthentication,
  identityEntryAuthenticationClassifier,
  meetsIdentifierAuthentication,
} from "../ingress/identity.ts";
export { fanInChannelIngressLifecycles } from "../ingress/lifecycle.ts";
export { resolveChannelImplicitMentions } from "../ingress/mentions.ts";
export { createStandardRawEventIngressMonitor } from "../ingress/monitor.ts";
