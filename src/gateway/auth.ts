import type { IncomingMessage } from "node:http";
import type { Host } from "../host/host.ts";
import { attempt } from "./attempts.ts";
import { gatewaySettings } from "./settings.ts";
import { gatewayToken } from "./token.ts";

export const HOW_TO_GET_THE_TOKEN = 'Run "pulseclaw gateway token" to see it.';

export function isGatewayToken({ paths, config }: Host, shown: unknown): boolean {
  if (typeof shown !== "string") return false;
  const [given, expected] = [Buffer.from(shown), Buffer.from(gatewayToken(paths, config.current))];
  return given.length === expected.length && process.getBuiltinModule("node:crypto").timingSafeEqual(given, expected);
}

export function isAuthorized(host: Host, request: IncomingMessage): boolean {
  const shown = /^Bearer +(\S.*)/i.exec(request.headers.authorization ?? "")?.[1];
  return shown !== undefined && attempt(host, request, () => isGatewayToken(host, shown));
}

/** A page of another site may not open the WebSocket. Programs send no origin. */
export function isAllowedOrigin({ config }: Host, { headers: { origin, host } }: IncomingMessage): boolean {
  if (origin === undefined || (URL.canParse(origin) && new URL(origin).host === host)) return true;
  return gatewaySettings(config.current).controlUi.allowedOrigins.includes(origin);
}
