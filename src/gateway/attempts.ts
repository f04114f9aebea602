import type { IncomingMessage } from "node:http";
import { Lockouts } from "../core/lockouts.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { HttpError } from "./http.ts";
import { gatewaySettings } from "./settings.ts";

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d+){3}|::1|\[::1\])(:\d+)?$/i;

const lockoutsOf = memoize((host: Host) => new Lockouts(() => gatewaySettings(host.config.current).auth.rateLimit));

export class LockedOut extends HttpError {
  readonly retryAfterSeconds: number;

  constructor(lockedForMs: number) {
    const seconds = Math.ceil(lockedForMs / 1000);
    super(429, `Too many wrong tokens came from this address. Try again in ${seconds} s.`, "rate_limited");
    this.retryAfterSeconds = seconds;
  }
}

/**
 * Whose attempts a request counts as. A proxy on this machine names its client last. Without that, what comes from a
 * web page or under another host name may still be a stranger's, though it arrives on loopback.
 */
function senderOf({ socket: { remoteAddress = "" }, headers }: IncomingMessage): { name: string; isLocal?: boolean } {
  if (!LOOPBACK.test(remoteAddress)) return { name: remoteAddress };
  const forwarded = headers["x-forwarded-for"]?.toString().split(",").at(-1)?.trim();
  if (forwarded) return { name: forwarded };
  if (headers.origin || !LOOPBACK.test(headers.host ?? "")) return { name: "a page or proxy on this machine" };
  return { name: "a program on this machine", isLocal: true };
}

/** Answers `isRight()`, unless the sender was wrong too often. Then even the right token gets `LockedOut`. */
export function attempt(host: Host, request: IncomingMessage, isRight: () => boolean): boolean {
  const { name, isLocal } = senderOf(request);
  if (isLocal && gatewaySettings(host.config.current).auth.rateLimit.exemptLoopback) return isRight();
  const lockouts = lockoutsOf(host);
  const lockedForMs = lockouts.lockedForMs(name);
  if (lockedForMs > 0) throw new LockedOut(lockedForMs);
  if (isRight()) return true;
  lockouts.fail(name);
  if (lockouts.lockedForMs(name) > 0) host.scope.log.warn(`Too many wrong tokens came from ${name}. It is locked out.`);
  return false;
}
