export type { Config as OpenClawConfig } from "../../config/setting.ts";
export { resolveGatewayPublicOrigin } from "../host/gateway.ts";
