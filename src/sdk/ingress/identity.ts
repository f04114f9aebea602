import type { Fields } from "../../core/values.ts";

const STRENGTHS = ["mutable", "unverified", "asserted", "verified"] as const;

/** How sure a platform is that an identifier belongs to the sender. */
export type IdentifierAuthentication = (typeof STRENGTHS)[number];

export const meetsIdentifierAuthentication = (
  actual: IdentifierAuthentication,
  least: IdentifierAuthentication,
): boolean => STRENGTHS.indexOf(actual) >= STRENGTHS.indexOf(least);

type Normalize = (value: string) => string | null | undefined;
type ByValue<T> = T | ((value: string) => T | undefined);

interface IdentityField {
  key?: string;
  kind?: string;
  normalize?: Normalize;
  normalizeEntry?: Normalize;
  normalizeSubject?: Normalize;
  authentication?: ByValue<IdentifierAuthentication>;
  /** The older way to say `mutable`. */
  dangerous?: ByValue<boolean>;
}

/** How a channel's senders are matched against the entries of an allow list. */
export interface ChannelIngressIdentity {
  primary: IdentityField;
  aliases?: IdentityField[];
  isWildcardEntry?(entry: string): boolean;
  /** Has the last word on one entry, when it answers. */
  matchEntry?(comparison: { subject: Fields; entry: Fields; context: string }): boolean | undefined;
}

export type StableIdentity = IdentityField & Omit<ChannelIngressIdentity, "primary">;

export function defineStableChannelIngressIdentity(identity: StableIdentity = {}): ChannelIngressIdentity {
  const { aliases, isWildcardEntry, matchEntry, ...primary } = identity;
  return { primary, aliases, isWildcardEntry, matchEntry };
}

export interface IngressSubject {
  stableId?: string | number | null;
  aliases?: Record<string, string | number | null | undefined>;
  authentication?: Record<string, IdentifierAuthentication>;
}

const applied = <T>(rule: ByValue<T> | undefined, value: string): T | undefined =>
  typeof rule === "function" ? (rule as (value: string) => T | undefined)(value) : rule;

const strengthOf = (field: IdentityField, value: string): IdentifierAuthentication =>
  applied(field.authentication, value) ?? (applied(field.dangerous, value) ? "mutable" : "asserted");

const normalized = (normalize: Normalize | undefined, value: string): string | undefined =>
  (normalize ? normalize(value) : value)?.trim() || undefined;

const isWildcard = (identity: ChannelIngressIdentity, entry: string): boolean =>
  identity.isWildcardEntry?.(entry) ?? entry === "*";

/** Tells whether an entry names this sender, by an identifier that is at least as sure as `least`. */
export function senderMatcher(
  identity: ChannelIngressIdentity,
  subject: IngressSubject,
  least: IdentifierAuthentication,
  context: string,
): (entry: string) => boolean {
  const fields = [identity.primary, ...(identity.aliases ?? [])].map((field, index) => {
    const { key = "stableId", kind = index === 0 ? "stable-id" : `plugin:${key}` } = field;
    const value = String((index === 0 ? subject.stableId : subject.aliases?.[key]) ?? "");
    const claimed = subject.authentication ? (subject.authentication[key] ?? "unverified") : strengthOf(field, value);
    const own = value && normalized(field.normalizeSubject ?? field.normalize, value);
    return { field, own, identifier: { opaqueId: key, kind, value, authentication: claimed } };
  });
  const described = { identifiers: fields.map(({ identifier }) => identifier).filter(({ value }) => value) };
  return (entry) =>
    isWildcard(identity, entry) ||
    fields.some(({ field, own, identifier }) => {
      const value = normalized(field.normalizeEntry ?? field.normalize, entry);
      const isSure = [identifier.authentication, strengthOf(field, entry)].every((it) =>
        meetsIdentifierAuthentication(it, least),
      );
      if (!value || !isSure) return false;
      return (
        identity.matchEntry?.({ subject: described, entry: { kind: identifier.kind, value }, context }) ?? value === own
      );
    });
}

/** Tells how surely an entry of an allow list names a sender, by the surest identifier that it could be. */
export function identityEntryAuthenticationClassifier(
  given: ChannelIngressIdentity | StableIdentity,
): (entry: string) => IdentifierAuthentication | undefined {
  const identity = "primary" in given ? given : defineStableChannelIngressIdentity(given);
  return (entry) => {
    const fitting = [identity.primary, ...(identity.aliases ?? [])].filter((field) =>
      normalized(field.normalizeEntry ?? field.normalize, entry),
    );
    return isWildcard(identity, entry)
      ? undefined
      : STRENGTHS.findLast((strength) => fitting.some((field) => strengthOf(field, entry) === strength));
  };
}
