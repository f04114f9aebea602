import * as v from "valibot";
import {
  type Config,
  type Declaration,
  optionalText,
  positiveInteger,
  section,
  setting,
  textList,
} from "../config/setting.ts";
import type { Conversation } from "../core/caller.ts";
import { parseInput } from "../core/input.ts";
import { type Fields, isRecord, valueAt } from "../core/values.ts";

const id = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const milliseconds = v.pipe(v.number(), v.minValue(0), v.maxValue(60_000));

const DM_SCOPES = ["main", "per-peer", "per-channel-peer", "per-account-channel-peer"] as const;

export const dmScope = setting("session.dmScope", v.optional(v.picklist(DM_SCOPES), "per-channel-peer"));
export const mainKey = setting("session.mainKey", v.optional(v.string(), "main"));
export const identityLinks = setting(
  "session.identityLinks",
  v.optional(v.record(v.string(), v.array(v.string())), {}),
);

const bindingMatch = v.object({
  channel: v.string(),
  accountId: optionalText,
  peer: v.optional(v.object({ kind: v.string(), id })),
  guildId: v.optional(id),
  teamId: v.optional(id),
  roles: v.optional(v.array(id)),
});
export const agentBindings = setting(
  "bindings",
  v.optional(v.array(v.object({ agentId: v.string(), match: bindingMatch })), []),
);

export const messageSettings = setting(
  "messages",
  section({
    responsePrefix: optionalText,
    ackReaction: optionalText,
    ackReactionScope: v.optional(
      v.picklist(["all", "direct", "group-all", "group-mentions", "off", "none"]),
      "group-mentions",
    ),
    inbound: section({
      debounceMs: v.optional(milliseconds, 0),
      byChannel: v.optional(v.record(v.string(), milliseconds), {}),
    }),
    groupChat: section({
      mentionPatterns: v.optional(v.array(v.pipe(v.string(), v.check(isPattern, "must be a regular expression"))), []),
    }),
  }),
);

/** Targets that the model may write to besides its own conversation and admitted senders: `telegram:-100123`, `irc:*`. */
export const allowedTargets = setting("tools.message.allowTargets", textList);

/** The keys under `channels` that name no channel. */
export const SHARED_CHANNEL_KEYS = ["defaults", "modelByChannel"];

/** A mistake inside a section stops that channel alone, when its accounts are read. */
export const channelSections = setting("channels", v.optional(v.record(v.string(), v.unknown()), {}));

const topicRules = v.looseObject({
  enabled: v.optional(v.boolean()),
  requireMention: v.optional(v.boolean()),
  groupPolicy: optionalText,
  allowFrom: v.optional(v.array(id)),
  agentId: optionalText,
  systemPrompt: optionalText,
});
const groupRules = v.looseObject({ ...topicRules.entries, topics: v.optional(v.record(v.string(), topicRules)) });
export type GroupRules = v.InferOutput<typeof groupRules>;

/** The keys that the gateway reads for a group or a topic. Those about tools belong to the tool policy. */
export const GROUP_KEYS = [...Object.keys(groupRules.entries), "tools", "toolsBySender"];

/** The keys that the core reads under a channel or one of its accounts. The rest belong to the plugin. */
const accountFields = v.looseObject({
  enabled: v.optional(v.boolean()),
  dmPolicy: optionalText,
  allowFrom: v.optional(v.array(id)),
  groupPolicy: optionalText,
  groupAllowFrom: v.optional(v.array(id)),
  groups: v.optional(v.record(v.string(), groupRules)),
  requireMention: v.optional(v.boolean()),
  textChunkLimit: v.optional(positiveInteger),
  chunkMode: v.optional(v.picklist(["length", "newline"])),
  mediaMaxMb: v.optional(v.pipe(v.number(), v.minValue(0))),
  responsePrefix: optionalText,
  ackReaction: optionalText,
});
export const CORE_ACCOUNT_KEYS = [
  ...Object.keys(accountFields.entries),
  "accounts",
  "defaultAccount",
  "name",
  "replyToMode",
];
export type AccountSettings = v.InferOutput<typeof accountFields>;

/** What `groups` says of a chat, with the rules of its topic laid over that. Nothing if the chat is not listed. */
export function groupRulesOf({ groups = {} }: AccountSettings, chat: Conversation): GroupRules | undefined {
  if (chat.chatType === "direct") return undefined;
  const own = Object.entries(groups).find(([key]) => key.toLowerCase() === chat.chatId.toLowerCase())?.[1];
  if (!own && !groups["*"]) return undefined;
  const group = { ...groups["*"], ...own };
  return chat.threadId ? { ...group, ...group.topics?.["*"], ...group.topics?.[chat.threadId] } : group;
}

/** A channel's section as written, with that of one account laid over it. */
export function accountSection(config: Config, channel: string, accountId?: string | null): Fields {
  const [shared, own] = [[], ["accounts", accountId ?? ""]].map((keys) =>
    valueAt(config, ["channels", channel, ...keys]),
  );
  return { ...(isRecord(shared) ? shared : {}), ...(isRecord(own) ? own : {}) };
}

export const debounceMsOf = (config: Config, channel: string): number => {
  const { byChannel, debounceMs } = messageSettings(config).inbound;
  return byChannel[channel] ?? debounceMs;
};

/** The core's keys of `accountSection`, checked. */
export function accountSettings(config: Config, channel: string, accountId?: string | null): AccountSettings {
  const groupPolicy = valueAt(config, ["channels", "defaults", "groupPolicy"]);
  const fields = { groupPolicy, ...accountSection(config, channel, accountId) };
  return parseInput(accountFields, fields, `channels.${channel}`, "CONFIG_INVALID");
}

export const POLICIES = {
  dmPolicy: ["pairing", "allowlist", "open", "disabled"],
  groupPolicy: ["allowlist", "open", "disabled"],
};

/** For what is about to be written: settings that the core would refuse, or under which nobody would be heard. */
export function requireValidAccount(config: Config, channel: string, accountId: string): void {
  const policies = v.object({
    dmPolicy: v.optional(v.picklist(POLICIES.dmPolicy)),
    groupPolicy: v.optional(v.picklist(POLICIES.groupPolicy)),
  });
  parseInput(policies, accountSettings(config, channel, accountId), `channels.${channel}`, "CONFIG_INVALID");
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

export const CHANNEL_SETTINGS: Declaration[] = [
  dmScope,
  mainKey,
  identityLinks,
  agentBindings,
  messageSettings,
  allowedTargets,
  channelSections,
];
