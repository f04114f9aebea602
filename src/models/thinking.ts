import type { Model } from "./model.ts";

/** From least to most. */
export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export const THINKING_SYNONYMS: Record<string, ThinkingLevel> = { on: "low", none: "off", adaptive: "medium" };

/** Tokens to think with, for the protocols that take a number. */
export const THINKING_BUDGETS: Record<ThinkingLevel, number> = {
  off: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 24_576,
};

export function parseThinkingLevel(text: string | undefined): ThinkingLevel | undefined {
  const word = text?.trim().toLowerCase() ?? "";
  return Object.hasOwn(THINKING_SYNONYMS, word) ? THINKING_SYNONYMS[word] : THINKING_LEVELS.find((one) => one === word);
}

/** The top two levels exist only where a model names them. */
export function thinkingLevelsOf({ reasoning, thinkingLevelMap: names = {} }: Model): ThinkingLevel[] {
  if (!reasoning) return ["off"];
  return THINKING_LEVELS.filter((level) =>
    level === "xhigh" || level === "max" ? Boolean(names[level]) : names[level] !== null,
  );
}

/** The most that the model offers up to `wanted`, though never none of it when some is wanted. */
export function nearestThinkingLevel(model: Model, wanted: ThinkingLevel): ThinkingLevel {
  const offered = thinkingLevelsOf(model).filter((level) => level !== "off" || wanted === "off");
  const upToWanted = offered.findLast((level) => THINKING_LEVELS.indexOf(level) <= THINKING_LEVELS.indexOf(wanted));
  return upToWanted ?? offered[0] ?? "off";
}

/** The vendor's word for a level. Most have none for `off`, and then nothing is sent. */
export function effortOf(model: Model, level: ThinkingLevel): string | undefined {
  if (!model.reasoning) return undefined;
  return model.thinkingLevelMap?.[level] ?? (level === "off" ? undefined : level);
}
