export {
  createChannelIngressResolver,
  resolveChannelMessageIngress,
  resolveStableChannelMessageIngress,
} from "../ingress/access.ts";
export { channelIngressRoutes } from "../ingress/facts.ts";
export {
  defineStableChannelIngressIdentity,
  type IdentifierAuthentication,
  meetsIdentifierAuthentication,
} from "../ingress/identity.ts";
export { fanInChannelIngressLifecycles } from "../ingress/lifecycle.ts";
export { createStandardRawEventIngressMonitor } from "../ingress/monitor.ts";
