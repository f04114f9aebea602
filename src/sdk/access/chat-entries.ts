import { normalizeUniqueTrimmedStringList } from "../values/strings.ts";

// Finds the entry that a channel's config has for a chat.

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

/** What `read` makes of a matched entry, with how it was matched. */
export function resolveChannelMatchConfig<Entry, Result extends object>(
  { entry, matchKey, matchSource }: ChannelEntryMatch<Entry>,
  read: (entry: Entry) => Result,
): Result | null {
  return entry ? { ...read(entry), ...(matchKey && { matchKey, matchSource }) } : null;
}

/** Notes on a result which entry of the config it came from. */
export const applyChannelMatchMeta = <Result extends object>(
  result: Result,
  { matchKey, matchSource }: { matchKey?: string; matchSource?: string },
): Result => Object.assign(result, matchKey && matchSource && { matchKey, matchSource });

/** One key for a place within a place, such as a team's channel, which no other ids can spell. */
export const scopeKey = (...segments: [kind: string, id: string][]): string =>
  segments.map(([kind, id]) => `${kind}:${id.length}:${id}`).join("/");
