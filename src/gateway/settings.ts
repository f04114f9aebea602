import * as v from "valibot";
import {
  type Declaration,
  flag,
  optionalText,
  positiveInteger,
  section,
  setting,
  textList,
} from "../config/setting.ts";
import { USUAL_LOCKOUT } from "../core/lockouts.ts";
import { valueAt } from "../core/values.ts";

export const gatewaySettings = setting(
  "gateway",
  section({
    port: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(65_535)), 18_789),
    bind: v.optional(v.picklist(["loopback", "auto", "lan", "custom", "tailnet"]), "loopback"),
    customBindHost: optionalText,
    auth: section({
      mode: v.optional(v.picklist(["token", "password", "none", "trusted-proxy"])),
      token: optionalText,
      password: optionalText,
      rateLimit: section({
        maxAttempts: v.optional(positiveInteger, USUAL_LOCKOUT.maxAttempts),
        windowMs: v.optional(positiveInteger, USUAL_LOCKOUT.windowMs),
        lockoutMs: v.optional(positiveInteger, USUAL_LOCKOUT.lockoutMs),
        exemptLoopback: flag(true),
      }),
    }),
    controlUi: section({ enabled: flag(true), allowedOrigins: textList }),
    http: section({ endpoints: section({ chatCompletions: section({ enabled: flag(false) }) }) }),
    tools: section({ allow: textList, deny: textList }),
  }),
);

/** OpenClaw sends every request through this proxy. Nothing short of not starting would keep ours from going round it. */
const egressProxy = setting(
  "proxy",
  v.pipe(
    v.unknown(),
    v.check(
      (proxy) => !proxy || valueAt(proxy, ["enabled"]) === false || Object.keys(proxy).length === 0,
      "asks for a proxy for all requests, which Pulseclaw does not have. Remove it to run without one",
    ),
  ),
);

export const GATEWAY_SETTINGS: Declaration[] = [egressProxy, gatewaySettings];
