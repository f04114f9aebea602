import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { asNonArrayRecord, asNullableRecord } from "../values/records.ts";
import { sectionOf, withChild, without, withSection } from "./section.ts";

// How a channel describes the settings that it has renamed, and moves them to their new places.

export const asObjectRecord = asNullableRecord;

interface EntryChange {
  entry: Fields;
  /** Where the entry is in the config, dotted. */
  pathPrefix: string;
  /** A line is added here for each change. */
  changes: string[];
}

type NormalizeEntry = (change: EntryChange & { accountId?: string }) => { entry: Fields; changed: boolean };
type NormalizeConfig = (given: { cfg: Config; changes?: string[] }) => { config: Config; changes: string[] };

export interface LegacyConfigRule {
  path: string[];
  message: string;
  match(value: unknown): boolean;
}

export const hasLegacyAccountStreamingAliases = (accounts: unknown, isLegacy: (entry: unknown) => boolean): boolean =>
  Object.values(asNonArrayRecord(accounts)).some((entry) => isLegacy(entry));

/** Applies a change to a channel's section and to each of its accounts. */
export function normalizeChannelConfigEntries(options: {
  cfg: Config;
  channelId: string;
  changes?: string[];
  normalizeEntry: NormalizeEntry;
}): ReturnType<NormalizeConfig> {
  const { cfg, channelId, changes = [] } = options;
  const section = sectionOf(cfg, channelId);
  if (!section) return { config: cfg, changes };
  let isChanged = false;
  const normalize = (entry: Fields, accountId?: string): Fields => {
    const pathPrefix = `channels.${channelId}${accountId ? `.accounts.${accountId}` : ""}`;
    const result = options.normalizeEntry({ entry, pathPrefix, changes, accountId });
    isChanged ||= result.changed;
    return result.entry;
  };
  const top = normalize(section);
  const accounts = Object.entries(asNonArrayRecord(top.accounts)).map(([id, entry]) => [
    id,
    isRecord(entry) ? normalize(entry, id) : entry,
  ]);
  const next = accounts.length > 0 ? { ...top, accounts: Object.fromEntries(accounts) } : top;
  return { config: isChanged ? withSection(cfg, channelId, next) : cfg, changes };
}

/** New dotted places by old key. */
type Moves = Record<string, string>;

const hasOldKey = (moves: Moves, entry: unknown): boolean =>
  Object.keys(moves).some((key) => valueAt(entry, [key]) !== undefined);

/** A value that is already in the new place wins. */
function filledIn(parent: unknown, [key, ...rest]: string[], value: unknown): unknown {
  return key
    ? { ...asNonArrayRecord(parent), [key]: filledIn(valueAt(parent, [key]), rest, value) }
    : (parent ?? value);
}

function moveKeys(moves: Moves, change: EntryChange): ReturnType<NormalizeEntry> {
  let { entry } = change;
  for (const [from, to] of Object.entries(moves)) {
    ({ entry } = defineKeyMoveMigration({ from: [from], to: to.split(".") }).normalize({ ...change, entry }));
  }
  return { entry, changed: entry !== change.entry };
}

function migrationOf(
  channelId: string,
  moves: Moves,
): { legacyConfigRules: LegacyConfigRule[]; normalize: NormalizeConfig } {
  const message = `In channels.${channelId}, ${Object.entries(moves)
    .map(([from, to]) => `${from} is now ${to}`)
    .join(", ")}.`;
  const match = (entry: unknown): boolean => hasOldKey(moves, entry);
  return {
    legacyConfigRules: [
      { path: ["channels", channelId], message, match },
      {
        path: ["channels", channelId, "accounts"],
        message,
        match: (all) => hasLegacyAccountStreamingAliases(all, match),
      },
    ],
    normalize: (given) =>
      normalizeChannelConfigEntries({ ...given, channelId, normalizeEntry: (change) => moveKeys(moves, change) }),
  };
}

const PRIVATE_NETWORK_MOVE = { allowPrivateNetwork: "network.dangerouslyAllowPrivateNetwork" };

export const hasLegacyFlatAllowPrivateNetworkAlias = (entry: unknown): boolean =>
  hasOldKey(PRIVATE_NETWORK_MOVE, entry);

export const migrateLegacyFlatAllowPrivateNetworkAlias: NormalizeEntry = (change) =>
  moveKeys(PRIVATE_NETWORK_MOVE, change);

export function createLegacyPrivateNetworkDoctorContract({ channelKey }: { channelKey: string }): {
  legacyConfigRules: LegacyConfigRule[];
  normalizeCompatibilityConfig: NormalizeConfig;
} {
  const { legacyConfigRules, normalize } = migrationOf(channelKey, PRIVATE_NETWORK_MOVE);
  return { legacyConfigRules, normalizeCompatibilityConfig: normalize };
}

const DELIVERY_MOVES = {
  chunkMode: "streaming.chunkMode",
  blockStreaming: "streaming.block.enabled",
  blockStreamingCoalesce: "streaming.block.coalesce",
};

/** Moves the flat streaming keys under `streaming`. */
export function defineChannelAliasMigration(spec: { channelId: string; streaming: { deliveryOnly?: boolean } }): {
  legacyConfigRules: LegacyConfigRule[];
  hasLegacyAliases(entry: unknown): boolean;
  normalizeChannelConfig: NormalizeConfig;
} {
  const moves = spec.streaming.deliveryOnly ? DELIVERY_MOVES : { ...DELIVERY_MOVES, streamMode: "streaming.mode" };
  const { legacyConfigRules, normalize } = migrationOf(spec.channelId, moves);
  return { legacyConfigRules, hasLegacyAliases: (entry) => hasOldKey(moves, entry), normalizeChannelConfig: normalize };
}

function removed(parent: Fields, [key = "", ...rest]: string[]): Fields {
  return rest.length > 0
    ? withChild(parent, key, removed(asNonArrayRecord(parent[key]), rest))
    : without(parent, [key]);
}

/** Moves one nested setting. In `scope`, the path to the objects that hold it, `*` stands for every key. */
export function defineKeyMoveMigration(move: {
  scope?: string[];
  from: string[];
  to: string[];
  match?(value: unknown): boolean;
  map?(value: unknown): { value: unknown } | null;
}): { hasLegacy(entry: unknown): boolean; normalize: NormalizeEntry } {
  const { from, to } = move;
  function moved(entry: Fields, [step, ...rest]: string[], change: Omit<EntryChange, "entry">): Fields {
    if (step) {
      const inside = (key: string, child: unknown): unknown =>
        [key, "*"].includes(step) && isRecord(child)
          ? moved(child, rest, { ...change, pathPrefix: `${change.pathPrefix}.${key}` })
          : child;
      return Object.fromEntries(Object.entries(entry).map(([key, child]) => [key, inside(key, child)]));
    }
    const value = valueAt(entry, from);
    if (value === undefined || move.match?.(value) === false) return entry;
    change.changes.push(`Moved ${change.pathPrefix}.${from.join(".")} to ${change.pathPrefix}.${to.join(".")}.`);
    const mapped = move.map ? move.map(value) : { value };
    return mapped ? (filledIn(removed(entry, from), to, mapped.value) as Fields) : removed(entry, from);
  }
  const normalize: NormalizeEntry = ({ entry, ...change }) => {
    const before = change.changes.length;
    return { entry: moved(entry, move.scope ?? [], change), changed: change.changes.length > before };
  };
  return {
    normalize,
    hasLegacy: (entry) => normalize({ entry: asNonArrayRecord(entry), pathPrefix: "", changes: [] }).changed,
  };
}

/** Moves settings that were put in a plugin's entry to its channel's section, where they are read. */
export function defineStrayPluginEntryConfigMigration(move: {
  pluginId: string;
  channelId: string;
  validateMergedChannelConfig(section: Fields): boolean;
}): { legacyConfigRule: LegacyConfigRule; normalizeConfig: NormalizeConfig } {
  const path = ["plugins", "entries", move.pluginId, "config"];
  const message = `The settings in ${path.join(".")} belong in channels.${move.channelId}.`;
  const match = (stray: unknown): boolean => Object.keys(asNonArrayRecord(stray)).length > 0;
  return {
    legacyConfigRule: { path, message, match },
    normalizeConfig({ cfg }) {
      const stray = asNonArrayRecord(valueAt(cfg, path));
      const section = { ...stray, ...sectionOf(cfg, move.channelId) };
      if (!match(stray) || !move.validateMergedChannelConfig(section)) return { config: cfg, changes: [] };
      return { config: withSection(removed(cfg, path), move.channelId, section), changes: [message] };
    },
  };
}
