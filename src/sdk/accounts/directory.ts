import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { normalizeLowercaseStringOrEmpty, normalizeStringEntries, uniqueStrings } from "../values/strings.ts";
import type { AccountPlace, AllowFrom } from "./config-adapters.ts";

export interface ChannelDirectoryEntry {
  kind: "user" | "group" | "channel";
  id: string;
  name?: string;
  handle?: string;
  /** The platform's own record. */
  raw?: unknown;
}

type Kind = ChannelDirectoryEntry["kind"];
type Entries = ChannelDirectoryEntry[];
type NormalizeId = (id: string) => string | null | undefined;

interface Search {
  query?: string | null;
  limit?: number | null;
  normalizeId?: NormalizeId;
}

export const nullChannelDirectorySelf = async (): Promise<null> => null;
export const emptyChannelDirectoryList = async (): Promise<Entries> => [];

export const createChannelDirectoryAdapter = (adapter?: Fields): Fields => ({
  self: nullChannelDirectorySelf,
  ...adapter,
});

/** The directory of a channel that cannot list anyone. */
export const createEmptyChannelDirectoryAdapter = (): Fields =>
  createChannelDirectoryAdapter({ listPeers: emptyChannelDirectoryList, listGroups: emptyChannelDirectoryList });

/** Directory methods that load their code when they are called. */
export function createRuntimeDirectoryLiveAdapter<Runtime>({
  getRuntime,
  ...pickers
}: { getRuntime(): Awaitable<Runtime> } & Partial<
  Record<
    "self" | "listPeersLive" | "listGroupsLive" | "listGroupMembers",
    (runtime: Runtime) => (search: Search) => unknown
  >
>): Fields {
  const methods = Object.entries(pickers).map(([name, pick]) => [
    name,
    async (search: Search) => pick(await getRuntime())(search),
  ]);
  return Object.fromEntries(methods);
}

export function applyDirectoryQueryAndLimit(ids: string[], { query, limit }: Search): string[] {
  const matches = ids.filter((id) => id.toLowerCase().includes(normalizeLowercaseStringOrEmpty(query)));
  return limit && limit > 0 ? matches.slice(0, limit) : matches;
}

export const toDirectoryEntries = (kind: Kind, ids: string[]): Entries => ids.map((id) => ({ kind, id }));

export function collectNormalizedDirectoryIds(options: {
  sources: Iterable<unknown>[];
  normalizeId?: NormalizeId;
}): string[] {
  const { sources, normalizeId = (id) => id } = options;
  const named = normalizeStringEntries(sources.flatMap((source) => [...source])).filter((id) => id !== "*");
  return uniqueStrings(normalizeStringEntries(named.map((id) => normalizeId(id) ?? "")));
}

export const listDirectoryEntriesFromSources = (
  search: Search & { kind: Kind; sources: Iterable<unknown>[] },
): Entries =>
  toDirectoryEntries(search.kind, applyDirectoryQueryAndLimit(collectNormalizedDirectoryIds(search), search));

export const listDirectoryUserEntriesFromAllowFrom = (search: Search & { allowFrom?: AllowFrom }): Entries =>
  listDirectoryEntriesFromSources({ ...search, kind: "user", sources: [search.allowFrom ?? []] });

export const listDirectoryGroupEntriesFromMapKeys = (search: Search & { groups?: Fields }): Entries =>
  listDirectoryEntriesFromSources({ ...search, kind: "group", sources: [Object.keys(search.groups ?? {})] });

interface TwoSources extends Search {
  allowFrom?: AllowFrom;
  normalizeAllowFromId?: NormalizeId;
  normalizeMapKeyId?: NormalizeId;
}

const listedIds = ({ allowFrom = [], normalizeAllowFromId }: TwoSources): string[] =>
  collectNormalizedDirectoryIds({ sources: [allowFrom], normalizeId: normalizeAllowFromId });

const keyIds = (map: Fields = {}, { normalizeMapKeyId }: TwoSources): string[] =>
  collectNormalizedDirectoryIds({ sources: [Object.keys(map)], normalizeId: normalizeMapKeyId });

export const listDirectoryUserEntriesFromAllowFromAndMapKeys = (search: TwoSources & { map?: Fields }): Entries =>
  listDirectoryEntriesFromSources({
    ...search,
    kind: "user",
    sources: [listedIds(search), keyIds(search.map, search)],
  });

export const listDirectoryGroupEntriesFromMapKeysAndAllowFrom = (search: TwoSources & { groups?: Fields }): Entries =>
  listDirectoryEntriesFromSources({
    ...search,
    kind: "group",
    sources: [keyIds(search.groups, search), listedIds(search)],
  });

interface AccountSearch<Account> extends Search, AccountPlace {
  resolveAccount(cfg: Config, accountId?: string | null): Account;
}

const accountOf = <Account>(search: AccountSearch<Account>): Account =>
  search.resolveAccount(search.cfg, search.accountId);

export const listResolvedDirectoryEntriesFromSources = <Account>(
  search: AccountSearch<Account> & { kind: Kind; resolveSources(account: Account): Iterable<unknown>[] },
): Entries => listDirectoryEntriesFromSources({ ...search, sources: search.resolveSources(accountOf(search)) });

export const listResolvedDirectoryUserEntriesFromAllowFrom = <Account>(
  search: AccountSearch<Account> & { resolveAllowFrom(account: Account): AllowFrom | undefined },
): Entries =>
  listDirectoryUserEntriesFromAllowFrom({ ...search, allowFrom: search.resolveAllowFrom(accountOf(search)) });

export const listResolvedDirectoryGroupEntriesFromMapKeys = <Account>(
  search: AccountSearch<Account> & { resolveGroups(account: Account): Fields | undefined },
): Entries => listDirectoryGroupEntriesFromMapKeys({ ...search, groups: search.resolveGroups(accountOf(search)) });

export const createResolvedDirectoryEntriesLister =
  <Account>(lister: Omit<Parameters<typeof listResolvedDirectoryEntriesFromSources<Account>>[0], keyof AccountPlace>) =>
  async (search: Search & AccountPlace): Promise<Entries> =>
    listResolvedDirectoryEntriesFromSources({ ...search, ...lister });

/** Looks each entry of an allow list up in a platform's directory: by its id if it has one, and else by name. */
export const resolveDirectoryAllowlistEntries = <Parsed extends { id?: string }, Lookup, Result>(list: {
  entries: string[];
  lookup: Lookup;
  parseInput(input: string): Parsed;
  findById(lookup: Lookup, id: string): unknown;
  buildIdResolved(entry: { input: string; parsed: Parsed; match: unknown }): Result;
  resolveNonId(entry: { input: string; parsed: Parsed; lookup: Lookup }): Result | undefined;
  buildUnresolved(input: string): Result;
}): Result[] =>
  list.entries.map((input) => {
    const [parsed, { lookup }] = [list.parseInput(input), list];
    if (parsed.id) return list.buildIdResolved({ input, parsed, match: list.findById(lookup, parsed.id) });
    return list.resolveNonId({ input, parsed, lookup }) ?? list.buildUnresolved(input);
  });
