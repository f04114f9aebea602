import { isSecretRef, resolveSecret, type SecretRef } from "../../config/secrets.ts";
import type { Config } from "../../config/setting.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import { normalizeOptionalString, readStringValue } from "../values/strings.ts";

export { isSecretRef, type SecretRef };

/** A secret as config may hold it. In the config that plugins are handed, references are resolved already. */
export type SecretInput = string | SecretRef;

export const normalizeSecretInputString = normalizeOptionalString;

/** A pasted secret, without the line breaks and stray characters that no HTTP header can carry. */
export const normalizeSecretInput = (value: unknown): string =>
  (readStringValue(value) ?? "").replaceAll(/[^\x20-\x7e\xa0-\xff]/g, "").trim();

/** A reference object, or the one that `${NAME}` stands for. */
export function coerceSecretRef(value: unknown, defaults: Record<string, string> = {}): SecretRef | null {
  const id = /^\$\{([A-Z][A-Z0-9_]*)\}$/.exec(normalizeOptionalString(value) ?? "")?.[1];
  const ref = id ? { source: "env", id } : value;
  return isSecretRef(ref) ? { ...ref, provider: ref.provider ?? defaults[ref.source] ?? "default" } : null;
}

export const hasConfiguredSecretInput = (value: unknown): boolean =>
  normalizeOptionalString(value) !== undefined || isSecretRef(value);

interface SecretField {
  value: unknown;
  refValue?: unknown;
  /** Where in the config it is, for the error. */
  path: string;
  /** With `inspect`, a reference that has no value is reported and not thrown. */
  mode?: "strict" | "inspect";
}

export function resolveSecretInputString({ value, refValue, path, mode }: SecretField): {
  status: "available" | "missing" | "configured_unavailable";
  value: string | undefined;
  ref: SecretRef | null;
} {
  const ref = coerceSecretRef(refValue) ?? coerceSecretRef(value);
  const text = normalizeOptionalString(value);
  if (!ref) return { status: text ? "available" : "missing", value: text, ref };
  if (mode === "inspect") return { status: "configured_unavailable", value: undefined, ref };
  throw new Problem("NOT_CONFIGURED", `${path} refers to the secret ${ref.id}, which has no value`, {
    fix: "Run `pulseclaw config validate` to see why.",
  });
}

export const normalizeResolvedSecretInputString = (field: SecretField): string | undefined =>
  resolveSecretInputString({ ...field, mode: "strict" }).value;

/** The value of a secret, fetched from its provider if it is a reference. */
export async function resolveConfiguredSecretInputString(
  field: SecretField & { config: Config; env?: NodeJS.ProcessEnv },
): Promise<{ value?: string; unresolvedRefReason?: string }> {
  try {
    return { value: resolveSecret(coerceSecretRef(field.value) ?? field.value, field.config, field.env) };
  } catch (error) {
    return { unresolvedRefReason: `${field.path} has no value: ${messageOf(error)}` };
  }
}

/** Whether the config lets this reference be read from the environment. */
export function canResolveEnvSecretRefInReadOnlyPath({
  cfg,
  provider,
  id,
}: {
  cfg?: Config;
  provider: string;
  id: string;
}): boolean {
  const allowlist = valueAt(cfg, ["secrets", "providers", provider, "allowlist"]);
  return !Array.isArray(allowlist) || allowlist.includes(id);
}

/** Whether a reference reads the environment directly, and not through a provider that the config sets up. */
export function isBuiltInDefaultSecretProviderRef(cfg: Config, { source, provider }: SecretRef): boolean {
  const byDefault = valueAt(cfg, ["secrets", "defaults", source]) ?? "default";
  return (
    source === "env" && provider === byDefault && valueAt(cfg, ["secrets", "providers", provider, "source"]) !== source
  );
}

export const normalizeOptionalSecretInput = (value: unknown): string | undefined =>
  normalizeSecretInput(value) || undefined;

/** What a catalog puts in place of a key that comes from a file or a program, so that the key is not written out. */
export const resolveNonEnvSecretRefApiKeyMarker = (): string => "secretref-managed";

/** The values of references, by `source:provider:id`. It rejects if one has none. */
export async function resolveSecretRefValues(
  refs: readonly SecretRef[],
  { config, env }: { config: Config; env?: NodeJS.ProcessEnv },
): Promise<Map<string, string | undefined>> {
  return new Map(refs.map((ref) => [`${ref.source}:${ref.provider}:${ref.id}`, resolveSecret(ref, config, env)]));
}

type ConfiguredSecret = Parameters<typeof resolveConfiguredSecretInputString>[0];

/** The fallback stands in for a secret that is not set, and never for a reference that fails. */
export async function resolveConfiguredSecretInputWithFallback(
  field: ConfiguredSecret & { readFallback?(): string | undefined },
): Promise<{ value?: string; source?: string; unresolvedRefReason?: string; secretRefConfigured: boolean }> {
  const secretRefConfigured = coerceSecretRef(field.value) !== null;
  const found = await resolveConfiguredSecretInputString(field);
  if (found.value) return { ...found, source: secretRefConfigured ? "secretRef" : "config", secretRefConfigured };
  const value = secretRefConfigured ? undefined : normalizeOptionalString(field.readFallback?.());
  return { ...found, value, source: value && "fallback", secretRefConfigured };
}

export async function resolveRequiredConfiguredSecretRefInputString(
  field: ConfiguredSecret,
): Promise<string | undefined> {
  if (!coerceSecretRef(field.value)) return undefined;
  const { value, unresolvedRefReason = `${field.path} is empty.` } = await resolveConfiguredSecretInputString(field);
  if (!value) throw new Problem("NOT_CONFIGURED", unresolvedRefReason);
  return value;
}
