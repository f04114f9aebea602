import { findAgent } from "../../agent/agents.ts";
import { messageSettings } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";

/** The agent's own `groupChat.mentionPatterns`, else the shared ones, else its name. */
export function buildMentionRegexes(cfg: Config = {}, agentId?: string): RegExp[] {
  const fields = findAgent(cfg, agentId)?.fields;
  const patterns =
    (valueAt(fields, ["groupChat", "mentionPatterns"]) as string[] | undefined) ??
    messageSettings(cfg).groupChat.mentionPatterns;
  const name = valueAt(fields, ["identity", "name"]);
  const byName = typeof name === "string" && name ? [`\\b${name.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\\b`] : [];
  return (patterns.length > 0 ? patterns : byName).map((source) => new RegExp(source, "i"));
}

export function normalizeMentionText(text: string): string {
  return text.replaceAll(/\p{Cf}/gu, "").toLowerCase();
}

export function matchesMentionPatterns(text: string | undefined, patterns: RegExp[]): boolean {
  const normalized = normalizeMentionText(text ?? "");
  return patterns.some((pattern) => pattern.test(normalized));
}

export function matchesMentionWithExplicit(params: {
  text: string;
  mentionRegexes: RegExp[];
  explicit?: { isExplicitlyMentioned?: boolean };
  transcript?: string;
}): boolean {
  return (
    params.explicit?.isExplicitlyMentioned === true ||
    matchesMentionPatterns(params.text || params.transcript, params.mentionRegexes)
  );
}

export interface MentionGate {
  requireMention: boolean;
  canDetectMention: boolean;
  wasMentioned: boolean;
  implicitMention?: boolean;
  shouldBypassMention?: boolean;
}

export function resolveMentionGating(gate: MentionGate): { effectiveWasMentioned: boolean; shouldSkip: boolean } {
  const effectiveWasMentioned = Boolean(gate.wasMentioned || gate.implicitMention || gate.shouldBypassMention);
  return { effectiveWasMentioned, shouldSkip: gate.requireMention && gate.canDetectMention && !effectiveWasMentioned };
}

/** An authorised command needs no mention, unless it mentions someone else. */
export function resolveMentionGatingWithBypass(
  gate: MentionGate &
    Record<
      "isGroup" | "hasAnyMention" | "allowTextCommands" | "hasControlCommand" | "commandAuthorized",
      boolean | undefined
    >,
): ReturnType<typeof resolveMentionGating> & { shouldBypassMention: boolean } {
  const isGated = gate.isGroup && gate.requireMention && !gate.wasMentioned && !gate.hasAnyMention;
  const shouldBypassMention = Boolean(
    isGated && gate.allowTextCommands && gate.hasControlCommand && gate.commandAuthorized,
  );
  return { ...resolveMentionGating({ ...gate, shouldBypassMention }), shouldBypassMention };
}
