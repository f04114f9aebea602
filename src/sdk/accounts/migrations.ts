import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { asNonArrayRecord, asNullableRecord } from "../values/records.ts";
import { sectionOf, without, withSection } from "./section.ts";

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

function moveKeys(moves: Moves, { entry, pathPrefix, changes }: EntryChange): ReturnType<NormalizeEntry> {
  let next = entry;
  for (const [from, to] of Object.entries(moves).filter(([key]) => entry[key] !== undefined)) {
    next = filledIn(without(next, [from]), to.split("."), entry[from]) as Fields;
    changes.push(`Moved ${pathPrefix}.${from} to ${pathPrefix}.${to}.`);
  }
  return { entry: next, changed: next !== entry };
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
