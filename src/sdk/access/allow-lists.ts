import type { AllowFrom } from "../accounts/config-adapters.ts";
import { normalizeLowercaseStringOrEmpty, normalizeStringEntries } from "../values/strings.ts";

interface Listed {
  allowFrom: AllowFrom;
  stripPrefixRe?: RegExp;
}

export const formatNormalizedAllowFromEntries = (list: {
  allowFrom: AllowFrom;
  normalizeEntry(entry: string): string | null | undefined;
}): string[] => normalizeStringEntries(list.allowFrom).flatMap((entry) => list.normalizeEntry(entry) || []);

/** The entries of an allow list in lower case, without the channel's prefix. */
export const formatAllowFromLowercase = ({ allowFrom, stripPrefixRe = /^/ }: Listed): string[] =>
  formatNormalizedAllowFromEntries({
    allowFrom,
    normalizeEntry: (entry) => entry.replace(stripPrefixRe, "").toLowerCase(),
  });

export interface AllowlistMatch {
  allowed: boolean;
  matchKey?: string;
  matchSource?: string;
}

export function resolveAllowlistMatchByCandidates(options: {
  allowList: readonly string[];
  candidates: { value?: string; source: string }[];
}): AllowlistMatch {
  if (options.allowList.includes("*")) return { allowed: true, matchKey: "*", matchSource: "wildcard" };
  const match = options.candidates.find(({ value }) => value && options.allowList.includes(value));
  return match ? { allowed: true, matchKey: match.value, matchSource: match.source } : { allowed: false };
}

/** Matches by id. A name counts only when asked for, since anyone can take any name. */
export function resolveAllowlistMatchSimple(
  sender: Listed & { senderId: string | number; senderName?: string | null; allowNameMatching?: boolean },
): AllowlistMatch {
  const byId = { value: String(sender.senderId).trim().toLowerCase(), source: "id" };
  const byName = { value: normalizeLowercaseStringOrEmpty(sender.senderName), source: "name" };
  const candidates = sender.allowNameMatching ? [byId, byName] : [byId];
  return resolveAllowlistMatchByCandidates({ allowList: formatAllowFromLowercase(sender), candidates });
}

export const isNormalizedSenderAllowed = (sender: Listed & { senderId: string | number }): boolean =>
  resolveAllowlistMatchSimple(sender).allowed;

/** For lists that name chats as well as people. */
export function isAllowedParsedChatSender(message: {
  allowFrom: AllowFrom;
  sender: string;
  chatId?: number | null;
  chatGuid?: string | null;
  chatIdentifier?: string | null;
  normalizeSender(sender: string): string;
  parseAllowTarget(entry: string): Record<string, unknown>;
}): boolean {
  const { chatId, chatGuid, chatIdentifier } = message;
  const known = {
    chatId,
    chatGuid: chatGuid?.trim(),
    chatIdentifier: chatIdentifier?.trim(),
    handle: message.normalizeSender(message.sender),
  };
  const facts = Object.entries(known).filter(([, value]) => value || value === 0);
  return normalizeStringEntries(message.allowFrom).some(
    (entry) => entry === "*" || facts.some(([key, value]) => message.parseAllowTarget(entry)[key] === value),
  );
}

export function mergeAllowlist({ existing, additions }: { existing?: AllowFrom; additions: string[] }): string[] {
  const byKey = new Map<string, string>();
  for (const entry of normalizeStringEntries([...(existing ?? []), ...additions])) {
    if (!byKey.has(entry.toLowerCase())) byKey.set(entry.toLowerCase(), entry);
  }
  return [...byKey.values()];
}

/** Logs which names in an allow list were found, and which were not. */
export function summarizeMapping(
  label: string,
  found: string[],
  lacking: string[],
  out: { log?(text: string): void },
): void {
  if (found.length > 0) out.log?.(`${label}: found ${found.join(", ")}`);
  if (lacking.length > 0) out.log?.(`${label}: could not find ${lacking.join(", ")}`);
}

export const createPairingPrefixStripper =
  (prefix: RegExp, then: (entry: string) => string = String) =>
  (entry: string): string =>
    then(entry.trim().replace(prefix, "").trim());

/** For a channel that cannot write first: an approval is only logged. */
export const createLoggedPairingApprovalNotifier =
  <Approval>(text: string | ((approval: Approval) => string), log: (text: string) => void = console.log) =>
  async (approval: Approval): Promise<void> =>
    log(typeof text === "string" ? text : text(approval));

export function compileAllowlist(entries: readonly string[]): { set: Set<string>; wildcard: boolean } {
  return { set: new Set(entries.filter(Boolean)), wildcard: entries.includes("*") };
}

/** The one sender who owns the main session, if direct chats share it and the list names exactly one. */
export function resolvePinnedMainDmOwnerFromAllowlist(list: {
  dmScope?: string | null;
  allowFrom?: AllowFrom | null;
  normalizeEntry(entry: string): string | undefined;
}): string | null {
  const allowFrom = normalizeStringEntries(list.allowFrom);
  const [owner = null, ...others] = new Set(formatNormalizedAllowFromEntries({ ...list, allowFrom }));
  return list.dmScope === "main" && !allowFrom.includes("*") && others.length === 0 ? owner : null;
}

/** Tells the entries that are names, which anyone can take, from those that are ids. */
export function buildMutableAllowEntryDetector(form: {
  prefixes?: string[];
  stableIdPattern: RegExp;
}): (entry: string) => boolean {
  return (entry) => {
    const prefix = form.prefixes?.find((start) => entry.trim().toLowerCase().startsWith(start.toLowerCase())) ?? "";
    const id = entry.trim().slice(prefix.length).trim();
    return !/^(\*?$|accessGroup:)/.test(id) && id.search(form.stableIdPattern) < 0;
  };
}

export function createTextPairingAdapter<Approval>({
  message,
  notify,
  ...adapter
}: {
  idLabel: string;
  message: string;
  notify(approval: Approval & { message: string }): unknown;
}): {
  idLabel: string;
  notifyApproval(approval: Approval): Promise<void>;
} {
  return { ...adapter, notifyApproval: async (approval) => void (await notify({ ...approval, message })) };
}

export const resolveCompiledAllowlistMatch = (search: {
  compiledAllowlist: { set: Set<string> };
  candidates: { value?: string; source: string }[];
}): AllowlistMatch => resolveAllowlistMatchByCandidates({ ...search, allowList: [...search.compiledAllowlist.set] });

export const formatAllowlistMatchMeta = (match?: Partial<AllowlistMatch> | null): string =>
  `matchKey=${match?.matchKey ?? "none"} matchSource=${match?.matchSource ?? "none"}`;

export const isSenderIdAllowed = (
  list: { entries: string[]; hasEntries: boolean; hasWildcard: boolean },
  senderId: string | undefined,
  allowWhenEmpty: boolean,
): boolean => (list.hasEntries ? list.hasWildcard || list.entries.includes(senderId ?? "") : allowWhenEmpty);

/** Looks entries up one at a time, so as not to flood a platform. */
export async function mapAllowlistResolutionInputs<Result>(lookUp: {
  inputs: string[];
  mapInput(input: string): Result | Promise<Result>;
}): Promise<Result[]> {
  const results: Result[] = [];
  for (const input of lookUp.inputs) results.push(await lookUp.mapInput(input));
  return results;
}

/** The name in an entry such as `accessGroup:staff`. */
export const parseAccessGroupAllowFromEntry = (entry: string): string | null =>
  /^accessGroup:\s*(\S.*)/.exec(entry.trim())?.[1] ?? null;

export const firstDefined = <Value>(...values: (Value | undefined)[]): Value | undefined =>
  values.find((value) => value !== undefined);
