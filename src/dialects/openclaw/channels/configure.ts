import { DEFAULT_ACCOUNT, type Question } from "../../../channels/channel.ts";
import { changesBetween } from "../../../config/changes.ts";
import type { Config } from "../../../config/setting.ts";
import { Problem } from "../../../core/errors.ts";
import { type Fields, valueAt } from "../../../core/values.ts";
import type { ChannelPlugin, ChannelSetupWizard } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { readAccounts } from "./accounts.ts";

type Field = NonNullable<ChannelSetupWizard["textInputs"]>[number] & { secret?: boolean };
type Ask = (question: Question) => Promise<string>;

const refusal = ({ id }: ChannelPlugin, why: string, fix?: string): Problem =>
  new Problem("BAD_INPUT", `Channel "${id}" was not set up: ${why}`, { fix });

/** The wizard's questions, unless there are none or `given` names a field that only the contract has. */
function fieldsOf(plugin: ChannelPlugin, given: string[]): Field[] {
  const { setupWizard, setupContract } = plugin;
  const credentials = (setupWizard?.credentials ?? []).map((field) => ({
    ...field,
    message: field.inputPrompt,
    secret: true,
  }));
  const asked = [...credentials, ...(setupWizard?.textInputs ?? [])];
  const needsContract = given.some((key) => isInContract(plugin, key) && !isAmong(asked, key));
  if (asked.length > 0 && !needsContract) return asked;
  if (!setupContract) return [{ inputKey: "token", message: "Token", secret: true }];
  return setupContract.metadata.fields.map(({ key, kind, cli, sensitive }) => ({
    inputKey: key,
    message: cli?.description ?? key,
    secret: sensitive,
    required: false,
    shouldPrompt: () => !needsContract && kind !== "boolean",
  }));
}

const isAmong = (fields: Field[], key: string): boolean => fields.some(({ inputKey }) => inputKey === key);

const isInContract = ({ setupContract }: ChannelPlugin, name: string): boolean =>
  setupContract?.metadata.fields.some(({ key }) => key === name) ?? false;

function withSettings(cfg: Config, channel: string, accountId: string, values: Fields): Config {
  const channels = (cfg.channels ?? {}) as Record<string, Fields & { accounts?: Record<string, Fields> }>;
  const section = channels[channel] ?? {};
  const isNamed = accountId !== DEFAULT_ACCOUNT || section.accounts?.[accountId];
  const changes = isNamed
    ? { accounts: { ...section.accounts, [accountId]: { ...section.accounts?.[accountId], ...values } } }
    : values;
  return { ...cfg, channels: { ...channels, [channel]: { ...section, enabled: true, ...changes } } };
}

/** Sets an account up from `given`, asking for the rest, and returns the channel's new section of the config. */
export async function configure(
  link: PluginLink,
  plugin: ChannelPlugin,
  accountId: string,
  given: Fields,
  ask?: Ask,
): Promise<Fields> {
  const { token, ...settings } = given;
  const fields = fieldsOf(plugin, Object.keys(settings));
  // `--token` is the channel's first secret, whatever the channel calls that.
  const input =
    token === undefined
      ? { ...settings }
      : { ...settings, [fields.find(({ secret }) => secret)?.inputKey ?? "token"]: token };
  const before = link.config();
  const filled = await fillIn(plugin, fields, structuredClone(before), accountId, input, ask);
  const others = Object.entries(settings).filter(([key]) => !isAmong(fields, key));
  const after = withSettings(filled, plugin.id, accountId, { ...Object.fromEntries(others), enabled: true });

  const [account] = await readAccounts(plugin, after, accountId);
  if (!account?.configured) {
    const missing = fields.filter(({ inputKey, required }) => required !== false && input[inputKey] === undefined);
    const flags = missing.map(({ inputKey }) => `--set ${inputKey}=VALUE`).join(" ") || "them with --set";
    throw refusal(plugin, account?.error ?? "it still lacks settings", `Give ${flags}.`);
  }
  await requireOthersIntact(plugin, before, after, accountId);
  for (const { path } of changesBetween({ channels: {}, ...before }, after)) {
    if (path[0] !== "channels" || path[1] !== plugin.id)
      link.warn(`Setup may change only channels.${plugin.id}, so ${path.join(".")} was left as it is.`);
  }
  return valueAt(after, ["channels", plugin.id]) as Fields;
}

async function fillIn(
  plugin: ChannelPlugin,
  fields: Field[],
  start: Config,
  accountId: string,
  given: Fields,
  ask?: Ask,
): Promise<Config> {
  let cfg = start;
  const input = { ...given };
  const credentialValues: Fields = {};
  for (const { inputKey, message, secret, required = true, ...field } of fields) {
    const call = { cfg, accountId, credentialValues, state: {} };
    if (input[inputKey] === undefined && ask && (await field.shouldPrompt?.(call)) !== false) {
      input[inputKey] = (await ask({ message, secret, optional: !required })).trim() || undefined;
    }
    const value = input[inputKey];
    const objection = typeof value === "string" && field.validate?.({ ...call, value });
    if (objection) throw refusal(plugin, objection);
    credentialValues[inputKey] = value;
    if (value !== undefined && field.applySet)
      cfg = await field.applySet({ ...call, value, resolvedValue: value as string });
    if (value === undefined || field.applySet) delete input[inputKey];
  }

  const { setupContract } = plugin;
  const adapter = setupContract ?? plugin.setup;
  if (!adapter?.applyAccountConfig) return withSettings(cfg, plugin.id, accountId, input);
  // A contract refuses what it does not name. Such a key is an ordinary setting of the channel.
  const isTaken = (key: string): boolean => !setupContract || isInContract(plugin, key);
  const plain = Object.entries(input).filter(([key]) => !isTaken(key));
  if (Object.keys(input).some(isTaken)) {
    const taken = Object.entries({ ...credentialValues, ...input }).filter(([key]) => isTaken(key));
    const call = { cfg, accountId, input: Object.fromEntries(taken) };
    call.input = (await adapter.prepareAccountConfigInput?.(call)) ?? call.input;
    const objection = adapter.validateInput?.(call);
    if (objection)
      throw refusal(plugin, objection, `--set takes ${fields.map(({ inputKey }) => inputKey).join(", ")}.`);
    cfg = adapter.applyAccountConfig(call);
  }
  return withSettings(cfg, plugin.id, accountId, Object.fromEntries(plain));
}

/** Some wizards know of one account only, and some channels stop reading their own section once it has `accounts`. */
async function requireOthersIntact(
  plugin: ChannelPlugin,
  before: Config,
  after: Config,
  accountId: string,
): Promise<void> {
  const [old, next] = [before, after].map((cfg) => valueAt(cfg, ["channels", plugin.id]));
  if (old === undefined || accountId === DEFAULT_ACCOUNT) return;
  const overwrites = changesBetween(old, next).some(
    ({ path, value }) =>
      path[0] !== "enabled" && path[1] !== accountId && value !== undefined && valueAt(old, path) !== undefined,
  );
  const kept = (await readAccounts(plugin, after)).map(({ id }) => id);
  const loses = (await readAccounts(plugin, before)).some(({ id, configured }) => configured && !kept.includes(id));
  if (overwrites || loses) {
    throw refusal(
      plugin,
      "its plugin would replace an account that is there",
      `Write each account under channels.${plugin.id}.accounts in the config.`,
    );
  }
}
