import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { parseStrictInteger } from "../values/numbers.ts";
import { normalizeUniqueTrimmedStringList } from "../values/strings.ts";

export const missingTargetError = (channel: string, hint?: string): Error =>
  new Problem("BAD_INPUT", `Sending on ${channel} needs a target${hint?.trim() ? `: ${hint.trim()}` : ""}.`);

export function stripChannelTargetPrefix(target: string, ...channels: string[]): string {
  const text = target.trim();
  const channel = channels.find((name) => text.toLowerCase().startsWith(`${name.toLowerCase()}:`));
  return channel ? text.slice(channel.length + 1).trim() : text;
}

export const stripTargetKindPrefix = (target: string): string =>
  stripChannelTargetPrefix(target, "user", "channel", "group", "conversation", "room", "dm");

export const isNumericTargetId = (target: string): boolean => /^\d{3,}$/.test(target.trim());

export interface MessagingTarget {
  kind: string;
  id: string;
  raw: string;
  normalized: string;
}

export const normalizeTargetId = (kind: string, id: string): string => `${kind}:${id}`.toLowerCase();

export const buildMessagingTarget = (kind: string, id: string, raw: string): MessagingTarget => ({
  kind,
  id,
  raw,
  normalized: normalizeTargetId(kind, id),
});

const targetIf = (id: string | undefined, { kind, raw }: { kind: string; raw: string }): MessagingTarget | undefined =>
  id ? buildMessagingTarget(kind, id, raw) : undefined;

export const parseTargetMention = (text: {
  raw: string;
  mentionPattern: RegExp;
  kind: string;
}): MessagingTarget | undefined => targetIf(text.raw.match(text.mentionPattern)?.[1], text);

export const parseTargetPrefix = (text: { raw: string; prefix: string; kind: string }): MessagingTarget | undefined =>
  targetIf(text.raw.startsWith(text.prefix) ? text.raw.slice(text.prefix.length).trim() : "", text);

export const parseTargetPrefixes = (text: {
  raw: string;
  prefixes: { prefix: string; kind: string }[];
}): MessagingTarget | undefined =>
  text.prefixes.map((form) => parseTargetPrefix({ ...form, raw: text.raw })).find(Boolean);

interface TargetText {
  trimmed: string;
  lower: string;
}

const after = (prefix: string, { trimmed }: TargetText): string => trimmed.slice(prefix.length).trim();

type ChatPrefixes = TargetText & Record<"chatIdPrefixes" | "chatGuidPrefixes" | "chatIdentifierPrefixes", string[]>;

const CHAT_KINDS = { chatId: "chat_id", chatGuid: "chat_guid", chatIdentifier: "chat_identifier" } as const;

function chatTargetIn(text: ChatPrefixes): { kind: string; field: string; value: unknown } | undefined {
  for (const field of Object.keys(CHAT_KINDS) as (keyof typeof CHAT_KINDS)[]) {
    const prefix = text[`${field}Prefixes`].find((start) => text.lower.startsWith(start));
    if (!prefix) continue;
    const rest = after(prefix, text);
    return { kind: CHAT_KINDS[field], field, value: field === "chatId" ? parseStrictInteger(rest) : rest || undefined };
  }
  return undefined;
}

export function parseChatAllowTargetPrefixes(text: ChatPrefixes): Fields | null {
  const found = chatTargetIn(text);
  return found?.value === undefined ? null : { kind: found.kind, [found.field]: found.value };
}

export function parseChatTargetPrefixesOrThrow(text: ChatPrefixes): Fields | null {
  const found = chatTargetIn(text);
  if (found && found.value === undefined)
    throw new Problem("BAD_INPUT", `"${text.trimmed}" is not a valid ${found.kind}.`);
  return parseChatAllowTargetPrefixes(text);
}

type ServicePrefixes = TargetText & { servicePrefixes: { prefix: string; service?: string }[] };

export function resolveServicePrefixedTarget(
  text: ServicePrefixes & { isChatTarget(lower: string): boolean; parseTarget(target: string): Fields },
): Fields | null {
  const found = text.servicePrefixes.find(({ prefix }) => text.lower.startsWith(prefix));
  if (!found) return null;
  const to = after(found.prefix, text);
  if (!to) throw new Problem("BAD_INPUT", `A target must follow "${found.prefix}".`);
  return text.isChatTarget(to.toLowerCase()) ? text.parseTarget(to) : { kind: "handle", to, service: found.service };
}

export function resolveServicePrefixedAllowTarget(
  text: ServicePrefixes & { parseAllowTarget(entry: string): Fields },
): Fields | null {
  const found = text.servicePrefixes.find(({ prefix }) => text.lower.startsWith(prefix));
  if (!found) return null;
  const entry = after(found.prefix, text);
  return entry ? text.parseAllowTarget(entry) : { kind: "handle", handle: "" };
}

export const buildChannelKeyCandidates = (...keys: unknown[]): string[] => normalizeUniqueTrimmedStringList(keys);

export const normalizeChannelSlug = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, "-")
    .replaceAll(/^-|-$/g, "");

interface EntrySearch<Entry> {
  entries?: Record<string, Entry>;
  keys: string[];
  wildcardKey?: string;
}

export interface ChannelEntryMatch<Entry> {
  entry?: Entry;
  key?: string;
  wildcardEntry?: Entry;
  wildcardKey?: string;
  parentEntry?: Entry;
  parentKey?: string;
  matchKey?: string;
  matchSource?: "direct" | "parent" | "wildcard";
}

export function resolveChannelEntryMatch<Entry>({
  entries = {},
  keys,
  wildcardKey = "",
}: EntrySearch<Entry>): ChannelEntryMatch<Entry> {
  const key = keys.find((candidate) => Object.hasOwn(entries, candidate));
  return {
    ...(key !== undefined && { entry: entries[key], key }),
    ...(Object.hasOwn(entries, wildcardKey) && { wildcardEntry: entries[wildcardKey], wildcardKey }),
  };
}

/** The config entry of a chat: its own, else its parent's, else the wildcard's. */
export function resolveChannelEntryMatchWithFallback<Entry>(
  search: EntrySearch<Entry> & { parentKeys?: string[]; normalizeKey?(key: string): string },
): ChannelEntryMatch<Entry> {
  const { entries = {}, parentKeys = [], normalizeKey = String } = search;
  const find = (keys: string[]): string | undefined => {
    const loose = keys.map((key) => normalizeKey(key)).filter(Boolean);
    return (
      resolveChannelEntryMatch({ entries, keys }).key ??
      Object.keys(entries).find((key) => loose.includes(normalizeKey(key)))
    );
  };
  const match = resolveChannelEntryMatch(search);
  const found = { direct: find(search.keys), parent: find(parentKeys), wildcard: match.wildcardKey };
  const matchSource = (["direct", "parent", "wildcard"] as const).find((source) => found[source]);
  const key = matchSource && found[matchSource];
  if (!key) return match;
  const parent = matchSource === "parent" && { parentEntry: entries[key], parentKey: key };
  return { ...match, ...parent, entry: entries[key], key, matchKey: key, matchSource };
}

export const resolveNestedAllowlistDecision = (
  lists: Record<"outerConfigured" | "outerMatched" | "innerConfigured" | "innerMatched", boolean>,
): boolean => !lists.outerConfigured || (lists.outerMatched && (!lists.innerConfigured || lists.innerMatched));
