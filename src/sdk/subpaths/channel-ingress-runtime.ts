export {
  channelIngressRoutes,
  createChannelIngressResolver,
  resolveChannelMessageIngress,
  resolveStableChannelMessageIngress,
} from "../ingress/access.ts";
export { fanInChannelIngressLifecycles } from "../ingress/delivery.ts";
export {
  defineStableChannelIngressIdentity,
  type IdentifierAuthentication,
  meetsIdentifierAuthentication,
} from "../ingress/identity.ts";
export { createStandardRawEventIngressMonitor } from "../ingress/monitor.ts";
