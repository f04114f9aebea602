export {
  resolveInboundRouteEnvelopeBuilderWithRuntime,
  resolveInboundRouteEnvelopeBuilderWithRuntime as resolveInboundRouteEnvelopeBuilder,
} from "../ingress/turns.ts";
