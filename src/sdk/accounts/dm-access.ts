import { isDeepStrictEqual } from "node:util";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";

// Who may write to an account is set in `dmPolicy` and `allowFrom`, or in older configs under `dm`.

const POLICIES = ["pairing", "allowlist", "open", "disabled"] as const;
const FLAT_KEYS = { policy: "dmPolicy", allowFrom: "allowFrom" } as const;

export type ChannelDmPolicy = (typeof POLICIES)[number];

interface DmSections {
  account?: Fields | null;
  parent?: Fields | null;
  /** With `nestedOnly`, the keys under `dm` come first. */
  mode?: "topOnly" | "topOrNested" | "nestedOnly";
  defaultPolicy?: string;
}

function dmSetting({ account, parent, mode }: DmSections, key: keyof typeof FLAT_KEYS): unknown {
  const places = [[FLAT_KEYS[key]], ["dm", key]];
  if (mode === "nestedOnly") places.reverse();
  const values = [account, parent].flatMap((section) => places.map((place) => valueAt(section, place)));
  return values.find((value) => value != null);
}

export const normalizeChannelDmPolicy = (value: unknown): ChannelDmPolicy | undefined =>
  POLICIES.find((policy) => policy === value);

export const resolveChannelDmPolicy = (sections: DmSections): ChannelDmPolicy | undefined =>
  normalizeChannelDmPolicy(dmSetting(sections, "policy") ?? sections.defaultPolicy);

export function resolveChannelDmAllowFrom(sections: DmSections): (string | number)[] | undefined {
  const list = dmSetting(sections, "allowFrom");
  return Array.isArray(list) ? list : undefined;
}

export function resolveChannelDmAccess(sections: DmSections): {
  dmPolicy?: ChannelDmPolicy;
  allowFrom?: (string | number)[];
} {
  return { dmPolicy: resolveChannelDmPolicy(sections), allowFrom: resolveChannelDmAllowFrom(sections) };
}

/** Moves the older keys up, and tells of each in `changes`. One that disagrees with the newer key is left alone. */
export function normalizeLegacyDmAliases(params: {
  entry: Fields;
  pathPrefix: string;
  changes: string[];
  promoteAllowFrom?: boolean;
}): { entry: Fields; changed: boolean } {
  const { pathPrefix, changes } = params;
  const { dm, ...entry } = params.entry;
  const rest = isRecord(dm) ? { ...dm } : {};
  const keys = params.promoteAllowFrom === false ? (["policy"] as const) : (["policy", "allowFrom"] as const);
  const movable = keys.filter(
    (key) => rest[key] !== undefined && isDeepStrictEqual(entry[FLAT_KEYS[key]] ?? rest[key], rest[key]),
  );
  if (movable.length === 0) return { entry: params.entry, changed: false };
  for (const key of movable) {
    entry[FLAT_KEYS[key]] = rest[key];
    delete rest[key];
    changes.push(`${pathPrefix}.dm.${key} is now ${pathPrefix}.${FLAT_KEYS[key]}.`);
  }
  return { entry: Object.keys(rest).length > 0 ? { ...entry, dm: rest } : entry, changed: true };
}
