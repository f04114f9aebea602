import { type Fields, isRecord, listOf, valueAt } from "../../core/values.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import { mergeAllowlist } from "./allow-lists.ts";

// People write names in an allowlist. A channel looks them up on its platform, and goes by the ids from then on.

export interface ResolvedName {
  input: string;
  resolved: boolean;
  id?: string;
}

type Found = ReadonlyMap<string, ResolvedName>;

const idOf = (name?: ResolvedName): string | undefined => (name?.resolved && name.id) || undefined;
const usersOf = (room: unknown): string[] => normalizeStringEntries(listOf(valueAt(room, ["users"])));

export function buildAllowlistResolutionSummary<Name extends ResolvedName>(
  names: Name[],
  wording: { formatResolved?(name: Name): string; formatUnresolved?(name: Name): string } = {},
): { resolvedMap: Map<string, Name>; mapping: string[]; unresolved: string[]; additions: string[] } {
  return {
    resolvedMap: new Map(names.map((name) => [name.input, name])),
    mapping: names.filter(idOf).map((name) => wording.formatResolved?.(name) ?? `${name.input}→${name.id}`),
    unresolved: names.filter((name) => !idOf(name)).map((name) => wording.formatUnresolved?.(name) ?? name.input),
    additions: names.flatMap((name) => idOf(name) ?? []),
  };
}

export function canonicalizeAllowlistWithResolvedIds(list: { existing?: AllowFrom; resolvedMap: Found }): string[] {
  const additions = normalizeStringEntries(list.existing).map((entry) => idOf(list.resolvedMap.get(entry)) ?? entry);
  return mergeAllowlist({ additions });
}

export function addAllowlistUserEntriesFromConfigEntry(names: Set<string>, room: unknown): void {
  for (const name of usersOf(room)) if (name !== "*") names.add(name);
}

/** Gives the `users` of each room their ids: beside the names, or with `canonicalize` in their place. */
export function patchAllowlistUsersInConfigEntries(params: {
  entries: Fields;
  resolvedMap: Found;
  strategy?: "merge" | "canonicalize";
}): Fields {
  const withIds = (room: unknown): unknown => {
    const existing = usersOf(room);
    if (!isRecord(room) || existing.length === 0) return room;
    const additions = canonicalizeAllowlistWithResolvedIds({ existing, resolvedMap: params.resolvedMap });
    return { ...room, users: params.strategy === "canonicalize" ? additions : mergeAllowlist({ existing, additions }) };
  };
  return Object.fromEntries(Object.entries(params.entries).map(([id, room]) => [id, withIds(room)]));
}
