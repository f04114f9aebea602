import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import type { WizardPrompter } from "../providers/types.ts";
import { normalizeOptionalString, splitSetupEntries } from "../values/strings.ts";
import { createTopLevelChannelAllowFromSetter, type ParsedEntries, topLevelAllowFrom } from "./dm-policy.ts";

interface Asking extends Fields {
  cfg: Config;
  prompter: WizardPrompter;
}

const required = (answer?: string): string | undefined => (answer?.trim() ? undefined : "This cannot be empty.");

const NEW_ACCOUNT = "__new__";

interface AccountQuestion extends Asking {
  label: string;
  currentId?: string;
  defaultAccountId?: string;
  listAccountIds(cfg: Config): string[];
}

export async function promptAccountId(question: AccountQuestion): Promise<string> {
  const { prompter, label } = question;
  const existing = question.listAccountIds(question.cfg).map((id) => ({ value: id, label: id }));
  const choice = await prompter.select({
    message: `Which ${label} account?`,
    options: [...existing, { value: NEW_ACCOUNT, label: "A new one" }],
    initialValue: question.currentId?.trim() || question.defaultAccountId || DEFAULT_ACCOUNT_ID,
  });
  if (choice !== NEW_ACCOUNT) return normalizeAccountId(String(choice));
  const typed = await prompter.text({ message: "An id for it", validate: required });
  const id = normalizeAccountId(typed);
  if (id !== typed.trim()) await prompter.note(`Its id is "${id}".`, label);
  return id;
}

export const resolveSetupAccountId = (ids: { accountId?: string; defaultAccountId: string }): string =>
  normalizeOptionalAccountId(ids.accountId) ?? ids.defaultAccountId;

export async function resolveAccountIdForConfigure(
  question: AccountQuestion & { accountOverride?: string; shouldPromptAccountIds: boolean; defaultAccountId: string },
): Promise<string> {
  const given = normalizeOptionalAccountId(question.accountOverride);
  return given ?? (question.shouldPromptAccountIds ? promptAccountId(question) : question.defaultAccountId);
}

interface AllowFromQuestion {
  defaultAccountId: string | ((cfg: Config) => string);
  noteTitle?: string;
  noteLines?: string[];
  message: string;
  placeholder?: string;
  parseEntries(text: string): ParsedEntries;
  mergeEntries?(lists: { existing: AllowFrom; parsed: string[] }): string[];
}

interface AllowFromStorage {
  getExistingAllowFrom(place: { cfg: Config; accountId: string }): AllowFrom;
  applyAllowFrom(edit: { cfg: Config; accountId: string; allowFrom: string[] }): Awaitable<Config>;
}

type PromptAllowFrom = (asking: Asking & { accountId?: string }) => Promise<Config>;

export async function promptParsedAllowFromForAccount(
  question: AllowFromQuestion & AllowFromStorage & Asking & { accountId?: string },
): Promise<Config> {
  const { cfg, prompter, message, placeholder, defaultAccountId: usual } = question;
  const accountId =
    normalizeOptionalAccountId(question.accountId) ?? (typeof usual === "function" ? usual(cfg) : usual);
  const existing = question.getExistingAllowFrom({ cfg, accountId });
  if (question.noteLines?.length) await prompter.note(question.noteLines.join("\n"), question.noteTitle);
  const validate = (text: string): string | undefined => required(text) ?? question.parseEntries(text).error;
  const answer = await prompter.text({
    message,
    placeholder,
    initialValue: existing.join(", ") || undefined,
    validate,
  });
  const parsed = question.parseEntries(answer).entries;
  return question.applyAllowFrom({
    cfg,
    accountId,
    allowFrom: question.mergeEntries?.({ existing, parsed }) ?? parsed,
  });
}

export const createPromptParsedAllowFromForAccount =
  (question: AllowFromQuestion & AllowFromStorage): PromptAllowFrom =>
  (asking) =>
    promptParsedAllowFromForAccount({ ...question, ...asking });

export const createTopLevelChannelParsedAllowFromPrompt = (
  question: AllowFromQuestion & { channel: string; enabled?: boolean; getExistingAllowFrom?(cfg: Config): AllowFrom },
): PromptAllowFrom =>
  createPromptParsedAllowFromForAccount({
    ...question,
    getExistingAllowFrom: ({ cfg }) =>
      topLevelAllowFrom(cfg, { ...question, getAllowFrom: question.getExistingAllowFrom }),
    applyAllowFrom: ({ cfg, allowFrom }) => createTopLevelChannelAllowFromSetter(question)(cfg, allowFrom),
  });

interface SecretState {
  accountConfigured: boolean;
  hasConfigToken: boolean;
}

type EnvOffer = SecretState & { allowEnv: boolean; envValue?: string };
type SecretQuestion = Asking & Record<"envPrompt" | "keepPrompt" | "inputPrompt", string>;
type SecretAnswer = { action: "keep" | "use-env" } | { action: "set"; value: string; resolvedValue: string };

export function buildSingleChannelSecretPromptState(state: EnvOffer): SecretState & { canUseEnv: boolean } {
  const { accountConfigured, hasConfigToken } = state;
  return {
    accountConfigured,
    hasConfigToken,
    canUseEnv: state.allowEnv && !hasConfigToken && Boolean(state.envValue?.trim()),
  };
}

/** Offers the secret from the environment, or the one already set, before asking for a new one. */
export async function promptSingleChannelSecretInput(
  question: SecretQuestion & SecretState & { canUseEnv: boolean },
): Promise<SecretAnswer> {
  const { prompter } = question;
  const agrees = (message: string): Promise<boolean> => prompter.confirm({ message, initialValue: true });
  if (question.canUseEnv && (await agrees(question.envPrompt))) return { action: "use-env" };
  if (question.hasConfigToken && question.accountConfigured && (await agrees(question.keepPrompt)))
    return { action: "keep" };
  const value = (await prompter.text({ message: question.inputPrompt, sensitive: true, validate: required })).trim();
  return { action: "set", value, resolvedValue: value };
}

export async function runSingleChannelSecretStep(
  step: SecretQuestion &
    EnvOffer & {
      onMissingConfigured?(): Awaitable<void>;
      applyUseEnv?(cfg: Config): Awaitable<Config>;
      applySet?(cfg: Config, value: string, resolvedValue: string): Awaitable<Config>;
    },
): Promise<{ cfg: Config; action: SecretAnswer["action"]; resolvedValue?: string }> {
  const { cfg } = step;
  if (!step.accountConfigured) await step.onMissingConfigured?.();
  const answer = await promptSingleChannelSecretInput({ ...step, ...buildSingleChannelSecretPromptState(step) });
  if (answer.action === "set")
    return { ...answer, cfg: (await step.applySet?.(cfg, answer.value, answer.value)) ?? cfg };
  if (answer.action === "keep") return { ...answer, cfg };
  return {
    ...answer,
    cfg: (await step.applyUseEnv?.(cfg)) ?? cfg,
    resolvedValue: normalizeOptionalString(step.envValue),
  };
}

/** Asks which rooms a channel serves. `null` means that the person left it as it is. */
export async function promptChannelAccessConfig(question: {
  prompter: WizardPrompter;
  label: string;
  currentPolicy?: string;
  currentEntries?: string[];
  placeholder?: string;
  allowOpen?: boolean;
  allowDisabled?: boolean;
  skipAllowlistEntries?: boolean;
}): Promise<{ policy: string; entries: string[] } | null> {
  const { prompter, label, placeholder, currentPolicy = "allowlist", currentEntries = [] } = question;
  if (!(await prompter.confirm({ message: `Choose the ${label} now?`, initialValue: currentEntries.length === 0 })))
    return null;
  const options = [{ value: "allowlist", label: "Those that I list" }];
  if (question.allowOpen !== false) options.push({ value: "open", label: "All" });
  if (question.allowDisabled !== false) options.push({ value: "disabled", label: "None" });
  const policy = String(await prompter.select({ message: `Which ${label}?`, options, initialValue: currentPolicy }));
  if (policy !== "allowlist" || question.skipAllowlistEntries) return { policy, entries: [] };
  const list = await prompter.text({
    message: "List them, with commas",
    placeholder,
    initialValue: currentEntries.join(", "),
  });
  return { policy, entries: splitSetupEntries(list) };
}
