import * as v from "valibot";
import { flag, section, setting } from "../../config/setting.ts";

export const clawHubSettings = setting(
  "plugins.clawhub",
  section({ enabled: flag(true), url: v.optional(v.pipe(v.string(), v.check(URL.canParse, "must be a URL"))) }),
);
