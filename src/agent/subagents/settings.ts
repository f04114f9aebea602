import * as v from "valibot";
import { optionalText, positiveInteger, section, textList } from "../../config/setting.ts";
import { agentSetting } from "../agents.ts";

export const subagentSettings = agentSetting(
  "subagents",
  section({
    maxSpawnDepth: v.optional(v.pipe(positiveInteger, v.maxValue(5)), 1),
    maxChildrenPerAgent: v.optional(positiveInteger, 5),
    maxConcurrent: v.optional(positiveInteger, 8),
    runTimeoutSeconds: v.optional(v.pipe(v.number(), v.minValue(0))),
    model: v.optional(
      v.union([
        v.string(),
        v.pipe(
          v.object({ primary: v.string() }),
          v.transform(({ primary }) => primary),
        ),
      ]),
    ),
    thinking: optionalText,
    /** Other agents that this one may hand work to. `*` is all. */
    allowAgents: textList,
  }),
);
