import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { hasConfiguredSecretInput } from "../secrets/input.ts";

// Builders for the parts of a channel's `setupWizard`.

interface Place {
  cfg: Config;
  accountId: string;
}

export function createStandardChannelSetupStatus(
  options: Fields & {
    channelLabel: string;
    configuredLabel: string;
    unconfiguredLabel: string;
    includeStatusLine?: boolean;
    resolveConfigured(place: Place): Awaitable<boolean>;
    resolveExtraStatusLines?(state: Place & { configured: boolean }): Awaitable<string[]>;
  },
): Fields {
  const { channelLabel, includeStatusLine, resolveExtraStatusLines, ...status } = options;
  const resolveStatusLines = async (state: Place & { configured: boolean }): Promise<string[]> => [
    ...(includeStatusLine
      ? [`${channelLabel}: ${state.configured ? status.configuredLabel : status.unconfiguredLabel}`]
      : []),
    ...((await resolveExtraStatusLines?.(state)) ?? []),
  ];
  return includeStatusLine || resolveExtraStatusLines ? { ...status, resolveStatusLines } : status;
}

/** The step that asks for the allowed senders. Unless it can look names up, it takes what `parseId` accepts. */
export function createAllowFromSection(section: Fields & { parseId(text: string): string | null }): Fields {
  const resolveEntries = async ({ entries }: { entries: string[] }): Promise<Fields[]> =>
    entries.map((input) => ({ input, id: section.parseId(input), resolved: Boolean(section.parseId(input)) }));
  return { ...section, resolveEntries: section.resolveEntries ?? resolveEntries };
}

interface AccountField<Account> {
  configKey: string;
  resolveAccount(place: Place): Account;
  patchAccount(
    edit: Place & { patch: Fields; clearFields?: string[]; account?: Account; mode?: string },
  ): Awaitable<Config>;
}

export function baseUrlTextInput<Account>(
  input: AccountField<Account> & {
    currentValue(account: Account): string | undefined;
    includeInitialValue?: boolean;
    validate(value: string): string | undefined;
    normalize(value: string): string;
  },
): Fields {
  const currentValue = (place: Place): string | undefined => input.currentValue(input.resolveAccount(place));
  return {
    ...input,
    currentValue,
    initialValue: input.includeInitialValue ? currentValue : undefined,
    validate: ({ value }: { value: string }) => input.validate(value),
    normalizeValue: ({ value }: { value: string }) => input.normalize(value),
    applySet: ({ cfg, accountId, value }: Place & { value: string }) =>
      input.patchAccount({ cfg, accountId, patch: { [input.configKey]: value } }),
  };
}

export function defineTokenCredential<Account extends { config: Fields }>(
  credential: AccountField<Account> & {
    configuredFields?: string[];
    accountConfigured?(account: Account): boolean;
    hasConfiguredValue?(account: Account): boolean;
    resolvedValue?(account: Account): string | undefined;
    envValue?(place: Place): string | undefined;
    set?: { value?: "resolved" | "input"; clearFields?: string[] };
    useEnv?: { patch?(account: Account): Fields; clearFields?: string[] };
  },
): Fields {
  const { configKey, configuredFields = [configKey], resolveAccount, patchAccount, set, useEnv } = credential;
  const inspect = (place: Place): Fields => {
    const account = resolveAccount(place);
    const resolvedValue = credential.resolvedValue?.(account);
    const hasConfiguredValue =
      credential.hasConfiguredValue?.(account) ??
      configuredFields.some((key) => hasConfiguredSecretInput(account.config[key]));
    const accountConfigured = credential.accountConfigured?.(account) ?? (hasConfiguredValue || Boolean(resolvedValue));
    return { accountConfigured, hasConfiguredValue, resolvedValue, envValue: credential.envValue?.(place) };
  };
  const applyUseEnv = (place: Place): Awaitable<Config> => {
    const account = resolveAccount(place);
    const clearFields = useEnv?.clearFields ?? [configKey];
    return patchAccount({ ...place, account, mode: "env", patch: useEnv?.patch?.(account) ?? {}, clearFields });
  };
  const applySet = (given: Place & { value: unknown; resolvedValue: string }): Awaitable<Config> => {
    const patch = { [configKey]: set?.value === "resolved" ? given.resolvedValue : given.value };
    return patchAccount({
      ...given,
      account: resolveAccount(given),
      mode: "set",
      patch,
      clearFields: set?.clearFields ?? [],
    });
  };
  return { ...credential, inspect, ...(useEnv && { applyUseEnv }), ...(set && { applySet }) };
}

type Step = (input: unknown) => unknown;

interface Wizard {
  status: Record<string, Step | undefined>;
  prepare?: Step;
  finalize?: Step;
}

const STATUS_STEPS = ["resolveConfigured", "resolveStatusLines", "resolveSelectionHint", "resolveQuickstartScore"];

/** A wizard that loads the real one when a step runs. */
export function createDelegatedSetupWizardProxy(
  proxy: Fields & {
    loadWizard(): Promise<Wizard>;
    status: Fields;
    delegatePrepare?: boolean;
    delegateFinalize?: boolean;
  },
): Fields {
  const later =
    (pick: (wizard: Wizard) => Step | undefined): Step =>
    async (input) =>
      pick(await proxy.loadWizard())?.(input);
  const statusSteps = STATUS_STEPS.map((name) => [name, later(({ status }) => status[name])]);
  return {
    credentials: [],
    ...proxy,
    status: { ...proxy.status, ...Object.fromEntries(statusSteps) },
    ...(proxy.delegatePrepare && { prepare: later(({ prepare }) => prepare) }),
    ...(proxy.delegateFinalize && { finalize: later(({ finalize }) => finalize) }),
  };
}
