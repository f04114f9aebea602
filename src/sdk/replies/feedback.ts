import { findAgent } from "../../agent/agents.ts";
import type { Config } from "../../config/setting.ts";
import { messageOf } from "../../core/errors.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { type AccountPlace, accountSetting } from "../accounts/config-adapters.ts";
import { createDedupeCache } from "../values/recent.ts";
import { normalizeOptionalString, normalizeStringEntries, readStringValue } from "../values/strings.ts";

interface Logged {
  log(message: string): void;
  channel: string;
  target?: string;
  action?: string;
}

const note = ({ log, channel, target }: Logged, text: string): void =>
  log(`${channel}: ${text}${target ? ` (${target})` : ""}`);

const drops = createDedupeCache({ ttlMs: 0, maxSize: 1000 });

export function logInboundDrop(drop: Logged & { reason: string; hint?: string; onceKey?: string }): void {
  if (drop.onceKey !== undefined && drops.check(`${drop.channel} ${drop.reason} ${drop.onceKey}`)) return;
  note(drop, `dropped a message: ${drop.reason}${drop.hint ? `. ${drop.hint}` : ""}`);
}

export const logTypingFailure = (failure: Logged & { error: unknown }): void =>
  note(failure, `the typing indicator failed: ${messageOf(failure.error)}`);

export const logAckFailure = (failure: Logged & { error: unknown }): void =>
  note(failure, `a reaction could not be removed: ${messageOf(failure.error)}`);

/** The emoji that marks a message as seen. Empty means none. */
export function resolveAckReaction(
  cfg: Config,
  agentId: string,
  place?: { channel?: string; accountId?: string },
): string {
  const own = accountSetting({ cfg, ...place }, place?.channel ?? "", "ackReaction");
  const configured = readStringValue(own ?? valueAt(cfg, ["messages", "ackReaction"]));
  return (
    configured?.trim() ??
    normalizeOptionalString(valueAt(findAgent(cfg, agentId)?.fields, ["identity", "emoji"])) ??
    "👀"
  );
}

export const resolveChannelContextVisibilityMode = (
  place: AccountPlace & { channel: string; configuredContextVisibility?: string },
): string =>
  place.configuredContextVisibility ??
  String(
    accountSetting(place, place.channel, "contextVisibility") ??
      accountSetting(place, "defaults", "contextVisibility") ??
      "all",
  );

export const createStaticReplyToModeResolver = (mode: string) => (): string => mode;

export const formatInboundMediaUnavailableText = ({ body, notice }: { body?: string; notice: string }): string =>
  normalizeStringEntries([body ?? "", notice]).join("\n\n");

/** The name and picture that an agent posts under, on platforms that let a bot choose. */
export function resolveAgentOutboundIdentity(cfg: Config, agentId: string): Fields | undefined {
  const read = (key: string): string | undefined =>
    normalizeOptionalString(valueAt(findAgent(cfg, agentId)?.fields, ["identity", key]));
  const avatarUrl = /^https?:/.test(read("avatar") ?? "") ? read("avatar") : undefined;
  const identity = { name: read("name"), emoji: read("emoji"), theme: read("theme"), avatarUrl };
  return Object.values(identity).some(Boolean) ? identity : undefined;
}
