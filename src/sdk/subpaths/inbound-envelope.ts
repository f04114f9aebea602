export { resolveInboundRouteEnvelopeBuilderWithRuntime } from "../ingress/turns.ts";
