import * as v from "valibot";
import { type Config, positiveInteger, setting } from "../config/setting.ts";
import type { Caller } from "../core/caller.ts";

const idleMinutes = v.optional(positiveInteger);
const policy = v.object({
  mode: v.optional(v.picklist(["none", "daily", "idle"])),
  atHour: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(23))),
  idleMinutes,
});
const policies = v.optional(v.record(v.string(), policy), {});

const reset = setting("session.reset", v.optional(policy));
const resetByType = setting("session.resetByType", policies);
const resetByChannel = setting("session.resetByChannel", policies);
const olderIdleMinutes = setting("session.idleMinutes", idleMinutes);

export const EXPIRY_SETTINGS = [reset, resetByType, resetByChannel, olderIdleMinutes];

function policyFor(config: Config, { conversation }: Caller): v.InferOutput<typeof policy> | undefined {
  const byType = resetByType(config);
  const type = conversation?.threadId ? "thread" : (conversation?.chatType ?? "direct");
  const ofType = byType[type] ?? (type === "direct" ? byType.dm : undefined);
  const general = reset(config) || ofType ? { ...reset(config), ...ofType } : undefined;
  const idle = olderIdleMinutes(config);
  const older = idle ? ({ mode: "idle", idleMinutes: idle } as const) : undefined;
  return resetByChannel(config)[conversation?.channel ?? ""] ?? general ?? older;
}

/** A session that was last used before this time is over. With no `session.reset`, sessions last until `/new`. */
export function staleBefore(config: Config, caller: Caller, now: number = Date.now()): number | undefined {
  const chosen = policyFor(config, caller);
  if (!chosen || chosen.mode === "none") return undefined;
  const { mode = "daily", atHour = 4, idleMinutes = mode === "idle" ? 60 : Number.POSITIVE_INFINITY } = chosen;
  const dayStart = new Date(now);
  if (dayStart.setHours(atHour, 0, 0, 0) > now) dayStart.setDate(dayStart.getDate() - 1);
  return Math.max(mode === "daily" ? dayStart.getTime() : 0, now - idleMinutes * 60_000);
}
