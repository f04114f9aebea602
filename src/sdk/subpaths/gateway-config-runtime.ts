export { resolveGatewayPort } from "../host/gateway.ts";
