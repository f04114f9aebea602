import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";
import { asFiniteNumber } from "../values/numbers.ts";

const USUAL_TURNS_AT_ONCE = 8;

/** How many messages a channel should hand in at once, by `agents.defaults.maxConcurrent`. */
export function resolveAgentMaxConcurrent(cfg?: Config): number {
  const configured = asFiniteNumber(valueAt(cfg, ["agents", "defaults", "maxConcurrent"]));
  return Math.max(1, Math.floor(configured ?? USUAL_TURNS_AT_ONCE));
}
