import { createHmac, randomBytes } from "node:crypto";
import { gatewayToken } from "../gateway/token.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";

// A link holds a code that works once. The browser trades it for a pass, and so never learns the gateway's token.

const LIFE_MS = { code: 10 * 60_000, pass: 30 * 24 * 60 * 60_000 };

/** Every gateway hears this, and looks again at the passes of its open connections. */
export const SIGNED_OUT = "dashboard.signedOut";

/** Only this gateway can make it, and changing the token voids it. */
export function seal({ paths, config }: Host, purpose: string, text: string): string {
  return createHmac("sha256", gatewayToken(paths, config.current)).update(`${purpose}\n${text}`).digest("base64url");
}

/** Codes and passes are kept by their seals, so the store holds nothing that signs in. */
const issued = ({ db }: Host): Records<true> => new Records(db, "dashboard-seals");

export async function issue(host: Host, kind: keyof typeof LIFE_MS): Promise<string> {
  const secret = randomBytes(16).toString("base64url");
  await issued(host).set(seal(host, kind, secret), true, LIFE_MS[kind]);
  return secret;
}

/** The code is in the fragment, which a browser sends to no server and no proxy. */
export async function signInLink(host: Host, gatewayUrl: string): Promise<string> {
  return `${gatewayUrl}/#code=${await issue(host, "code")}`;
}

export async function spendCode(host: Host, code: string): Promise<boolean> {
  return (await issued(host).take(seal(host, "code", code))) === true;
}

export async function isPass(host: Host, shown: unknown): Promise<boolean> {
  return typeof shown === "string" && (await issued(host).get(seal(host, "pass", shown))) === true;
}

export async function revokePass(host: Host, pass: string): Promise<void> {
  if (await issued(host).take(seal(host, "pass", pass))) host.activity.emit("broadcast", SIGNED_OUT, {});
}
