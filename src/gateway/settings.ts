import * as v from "valibot";
import { type Declaration, flag, optionalText, section, setting, textList } from "../config/setting.ts";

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
    }),
    controlUi: section({ allowedOrigins: textList }),
    http: section({ endpoints: section({ chatCompletions: section({ enabled: flag(false) }) }) }),
    tools: section({ allow: textList, deny: textList }),
  }),
);

export const GATEWAY_SETTINGS: Declaration[] = [gatewaySettings];
