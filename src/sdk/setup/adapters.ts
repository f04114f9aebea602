import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
import { patchScopedAccountConfig, prepareScopedSetupConfig } from "../accounts/edit.ts";
import { hasConfiguredAccountValue } from "../accounts/resolve.ts";
import { parseStrictInteger } from "../values/numbers.ts";
import { parseBooleanValue } from "../values/records.ts";
import { normalizeStringEntries, readStringValue, splitSetupEntries } from "../values/strings.ts";

export interface SetupRequest {
  cfg: Config;
  accountId: string;
  input: Fields & { name?: string; useEnv?: boolean };
}

/** Says what is wrong with the input, if anything. */
type ValidateInput = (request: SetupRequest) => string | null;

/** Turns the options of `channels add` into config. */
export interface SetupAdapter {
  resolveAccountId?(request: Partial<SetupRequest>): string;
  applyAccountName?(request: Omit<SetupRequest, "input"> & { name?: string }): Config;
  validateInput?: ValidateInput;
  applyAccountConfig(request: SetupRequest): Config;
}

interface PatchedOptions {
  channelKey: string;
  alwaysUseAccounts?: boolean;
  ensureChannelEnabled?: boolean;
  ensureAccountEnabled?: boolean;
  validateInput?: ValidateInput;
  buildPatch(input: SetupRequest["input"]): Fields;
}

export function createPatchedAccountSetupAdapter(options: PatchedOptions): SetupAdapter {
  const { alwaysUseAccounts, ensureChannelEnabled = !alwaysUseAccounts, ensureAccountEnabled = true } = options;
  return {
    resolveAccountId: ({ accountId }) => normalizeAccountId(accountId),
    applyAccountName: (request) => prepareScopedSetupConfig({ ...options, ...request }),
    validateInput: options.validateInput,
    applyAccountConfig: ({ cfg, accountId, input }) =>
      patchScopedAccountConfig({
        cfg: prepareScopedSetupConfig({ ...options, cfg, accountId, name: input.name, migrateBaseName: true }),
        channelKey: options.channelKey,
        accountId,
        patch: options.buildPatch(input),
        ensureChannelEnabled,
        ensureAccountEnabled,
        scopeDefaultToAccounts: alwaysUseAccounts,
      }),
  };
}

export function createSetupInputPresenceValidator(options: {
  defaultAccountOnlyEnvError?: string;
  whenNotUseEnv?: { someOf: string[]; message: string }[];
  validate?: ValidateInput;
}): ValidateInput {
  return (request) => {
    const { input, accountId } = request;
    const lack = options.whenNotUseEnv?.find(
      ({ someOf }) => !someOf.some((key) => hasConfiguredAccountValue(input[key])),
    );
    const envError = accountId === DEFAULT_ACCOUNT_ID ? undefined : options.defaultAccountOnlyEnvError;
    return (input.useEnv ? envError : lack?.message) ?? options.validate?.(request) ?? null;
  };
}

export function createEnvPatchedAccountSetupAdapter(
  options: PatchedOptions & {
    defaultAccountOnlyEnvError: string;
    missingCredentialError: string;
    hasCredentials(input: Fields): boolean;
  },
): SetupAdapter {
  const validate: ValidateInput = (request) =>
    request.input.useEnv || options.hasCredentials(request.input)
      ? (options.validateInput?.(request) ?? null)
      : options.missingCredentialError;
  const validateInput = createSetupInputPresenceValidator({ ...options, validate });
  return createPatchedAccountSetupAdapter({ ...options, validateInput });
}

interface SetupField {
  kind: keyof typeof FIELD_READERS;
  choices?: readonly string[];
}

const FIELD_READERS = {
  string: readStringValue,
  boolean: (value: unknown) => parseBooleanValue(value),
  integer: parseStrictInteger,
  "string-list": (value: unknown) =>
    Array.isArray(value) ? normalizeStringEntries(value) : splitSetupEntries(String(value)),
  choice: (value: unknown, choices?: readonly string[]) => choices?.find((choice) => choice === value),
};

type Parsed = { ok: true; value: Fields } | { ok: false; error: string };

function parseSetupInput(fields: Record<string, SetupField>, input: Fields): Parsed {
  const known: Record<string, SetupField> = { name: { kind: "string" }, ...fields };
  const value: Fields = {};
  for (const [key, raw] of Object.entries(input).filter(([, given]) => given !== undefined)) {
    if (!Object.hasOwn(known, key))
      return { ok: false, error: `"${key}" is not one of ${Object.keys(known).join(", ")}.` };
    const { kind, choices } = known[key] as SetupField;
    value[key] = FIELD_READERS[kind](raw, choices);
    if (value[key] === undefined)
      return { ok: false, error: `"${key}" must be ${choices?.join(" or ") ?? `of type ${kind}`}.` };
  }
  return { ok: true, value };
}

/** A setup adapter with the fields that it takes. Its input is checked against them first. */
export function defineChannelSetupContract(contract: {
  fields: Record<string, SetupField>;
  adapter?: SetupAdapter;
  legacyAdapter?: SetupAdapter;
}): SetupAdapter & { kind: "channel-owned"; metadata: Fields; parseInput(input: Fields): Parsed } {
  const adapter = (contract.adapter ?? contract.legacyAdapter) as SetupAdapter;
  const parseInput = (input: Fields): Parsed => parseSetupInput(contract.fields, input);
  return {
    ...adapter,
    kind: "channel-owned",
    metadata: { fields: Object.entries(contract.fields).map(([key, field]) => ({ ...field, key })) },
    parseInput,
    validateInput(request) {
      const parsed = parseInput(request.input);
      return parsed.ok ? (adapter.validateInput?.({ ...request, input: parsed.value }) ?? null) : parsed.error;
    },
    applyAccountConfig(request) {
      const parsed = parseInput(request.input);
      if (!parsed.ok) throw new Problem("BAD_INPUT", parsed.error);
      return adapter.applyAccountConfig({ ...request, input: parsed.value });
    },
  };
}

interface OptionalChannel {
  channel: string;
  label: string;
  npmSpec?: string;
}

const notInstalled = ({ label, npmSpec }: OptionalChannel): Problem =>
  new Problem("NOT_CONFIGURED", `${label} needs its plugin`, {
    fix: `Run \`pulseclaw plugins install ${npmSpec ?? "NAME"}\`.`,
  });

export const createOptionalChannelSetupAdapter = (channel: OptionalChannel): SetupAdapter => ({
  resolveAccountId: ({ accountId }) => accountId ?? DEFAULT_ACCOUNT_ID,
  validateInput: () => notInstalled(channel).message,
  applyAccountConfig() {
    throw notInstalled(channel);
  },
});

export const createOptionalChannelSetupWizard = (channel: OptionalChannel): Fields => ({
  channel: channel.channel,
  status: {
    configuredLabel: "installed",
    unconfiguredLabel: "not installed",
    resolveConfigured: () => false,
    resolveStatusLines: () => [notInstalled(channel).message],
  },
  credentials: [],
  finalize: () => Promise.reject(notInstalled(channel)),
});

/** The setup of a channel whose plugin is not installed: every step says how to install it. */
export const createOptionalChannelSetupSurface = (
  channel: OptionalChannel,
): { setupAdapter: SetupAdapter; setupWizard: Fields } => ({
  setupAdapter: createOptionalChannelSetupAdapter(channel),
  setupWizard: createOptionalChannelSetupWizard(channel),
});
