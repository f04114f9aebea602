export {
  channelIngressRoutes,
  createChannelIngressResolver,
  resolveChannelMessageIngress,
  resolveStableChannelMessageIngress,
} from "../ingress/access.ts";
export {
  defineStableChannelIngressIdentity,
  type IdentifierAuthentication,
  meetsIdentifierAuthentication,
} from "../ingress/identity.ts";
export { fanInChannelIngressLifecycles } from "../ingress/lifecycle.ts";
export { createStandardRawEventIngressMonitor } from "../ingress/monitor.ts";
