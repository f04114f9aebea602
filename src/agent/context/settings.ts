import * as v from "valibot";
import { flag, optionalText, positiveInteger, section } from "../../config/setting.ts";
import { agentSetting } from "../agents.ts";

export const compactionSettings = agentSetting(
  "compaction",
  section({
    enabled: flag(true),
    /** Kept free for the system prompt, the tools and the turn itself. */
    reserveTokens: v.optional(positiveInteger, 20_000),
    keepRecentTokens: v.optional(positiveInteger, 20_000),
    model: optionalText,
    memoryFlush: section({ enabled: flag(true) }),
  }),
);
