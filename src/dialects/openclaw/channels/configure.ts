import { DEFAULT_ACCOUNT, type Question } from "../../../channels/channel.ts";
import type { Config } from "../../../config/setting.ts";
import { Problem } from "../../../core/errors.ts";
import type { Fields } from "../../../core/values.ts";
import type { ChannelPlugin, ChannelSetupWizard } from "../../../sdk/channels/contract.ts";
import { readAccounts } from "./accounts.ts";

type Field = NonNullable<ChannelSetupWizard["textInputs"]>[number] & { secret?: boolean };

function fieldsOf({ setupWizard }: ChannelPlugin): Field[] {
  const credentials = (setupWizard?.credentials ?? []).map((field) => ({
    ...field,
    message: field.inputPrompt,
    secret: true,
  }));
  const fields = [...credentials, ...(setupWizard?.textInputs ?? [])];
  return fields.length > 0 ? fields : [{ inputKey: "token", message: "Token", secret: true }];
}

function withSection(cfg: Config, channel: string, accountId: string, values: Fields): Config {
  const channels = (cfg.channels ?? {}) as Record<string, Fields & { accounts?: Record<string, Fields> }>;
  const section = channels[channel] ?? {};
  const isNamed = accountId !== DEFAULT_ACCOUNT || section.accounts?.[accountId];
  const changes = isNamed
    ? { accounts: { ...section.accounts, [accountId]: { ...section.accounts?.[accountId], ...values } } }
    : values;
  return { ...cfg, channels: { ...channels, [channel]: { ...section, ...changes } } };
}

/** Fills in the fields of the plugin's setup wizard from `given`, asking for the rest, and returns the new config. */
export async function configure(
  plugin: ChannelPlugin,
  current: Config,
  accountId: string,
  given: Fields,
  ask?: (question: Question) => Promise<string>,
): Promise<Config> {
  const refuse = (why: string): Problem =>
    new Problem("BAD_INPUT", `Channel "${plugin.id}" cannot be set up so: ${why}`);
  let cfg = structuredClone(current);
  const fields = fieldsOf(plugin);
  const { token, ...input } = given;
  // `--token` is the channel's first secret, whatever the channel calls that.
  if (token !== undefined) input[fields.find(({ secret }) => secret)?.inputKey ?? "token"] = token;
  const credentialValues: Fields = {};
  const missing: string[] = [];

  for (const { inputKey, message, secret, required = true, ...field } of fields) {
    const call = { cfg, accountId, credentialValues, state: {} };
    if (input[inputKey] === undefined && ask && (await field.shouldPrompt?.(call)) !== false) {
      input[inputKey] = (await ask({ message, secret, optional: !required })).trim() || undefined;
    }
    const value = input[inputKey];
    if (value === undefined && !ask && required && !field.shouldPrompt) missing.push(inputKey);
    const objection = typeof value === "string" && field.validate?.({ ...call, value });
    if (objection) throw refuse(objection);
    credentialValues[inputKey] = value;
    if (value !== undefined && field.applySet) cfg = await field.applySet({ ...call, value, resolvedValue: value });
    if (value === undefined || field.applySet) delete input[inputKey];
  }

  if (!plugin.setup?.applyAccountConfig) cfg = withSection(cfg, plugin.id, accountId, input);
  else if (Object.keys(input).length > 0) {
    const call = { cfg, accountId, input: { ...credentialValues, ...input } };
    const objection = plugin.setup.validateInput?.(call);
    if (objection) throw refuse(objection);
    cfg = plugin.setup.applyAccountConfig(call);
  }
  // A channel may also find its secret in the environment, or have it from an earlier setup.
  cfg = withSection(cfg, plugin.id, accountId, { enabled: true });
  const [account] = await readAccounts(plugin, withSection(cfg, plugin.id, accountId, input), accountId);
  if (!account?.configured)
    throw refuse(
      account?.error ??
        `it still lacks settings. Give ${missing.map((key) => `--set ${key}=VALUE`).join(" ") || "them with --set"}.`,
    );
  return cfg;
}
