import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { gatewayToken } from "../gateway/token.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";

// A link holds a code that works once. The browser trades it for a pass, and so never learns the gateway's token.

const CODE_LIFE_MS = 10 * 60_000;
const PASS_LIFE_MS = 30 * 24 * 60 * 60_000;

/** Only this gateway can make it, and changing the token voids it. */
export function seal({ paths, config }: Host, purpose: string, text: string): string {
  return createHmac("sha256", gatewayToken(paths, config.current)).update(`${purpose}\n${text}`).digest("base64url");
}

const codesOf = ({ db }: Host): Records<true> => new Records(db, "dashboard-codes");

/** The code is in the fragment, which a browser sends to no server and no proxy. */
export async function signInLink(host: Host, gatewayUrl: string): Promise<string> {
  const code = randomBytes(16).toString("base64url");
  await codesOf(host).set(seal(host, "code", code), true, CODE_LIFE_MS);
  return `${gatewayUrl}/#code=${code}`;
}

export async function spendCode(host: Host, code: string): Promise<boolean> {
  return (await codesOf(host).take(seal(host, "code", code))) === true;
}

export function makePass(host: Host, expiresAt: number = Date.now() + PASS_LIFE_MS): string {
  return `${expiresAt}.${seal(host, "pass", String(expiresAt))}`;
}

export function isPass(host: Host, shown: unknown): boolean {
  if (typeof shown !== "string") return false;
  const expiresAt = Number.parseInt(shown, 10);
  const [given, expected] = [Buffer.from(shown), Buffer.from(makePass(host, expiresAt))];
  return expiresAt > Date.now() && given.length === expected.length && timingSafeEqual(given, expected);
}
