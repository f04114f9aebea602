import type { JsonSchema } from "../../core/json-schema.ts";
import { type Fields, listOf } from "../../core/values.ts";
import { buildJsonPluginConfigSchema, buildPluginConfigSchema, type ZodLike } from "../entry/config-schema.ts";
import { emptyPluginConfigSchema, type OpenClawPluginConfigSchema } from "../entry/plugin-entry.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import type { Section } from "./section.ts";

export interface ChannelConfigSchema {
  readonly schema: JsonSchema;
  uiHints?: Fields;
  runtime: { safeParse(value: unknown): unknown };
}

function forChannel(source: OpenClawPluginConfigSchema): ChannelConfigSchema {
  const safeParse = (value: unknown): unknown => {
    const result = source.safeParse?.(value);
    return result?.success === false ? { success: false, issues: result.error.issues } : result;
  };
  return {
    get schema() {
      return source.jsonSchema as JsonSchema;
    },
    uiHints: source.uiHints,
    runtime: { safeParse },
  };
}

/** Describes `channels.ID` with a zod schema. */
export const buildChannelConfigSchema = (schema: ZodLike, options?: { uiHints?: Fields }): ChannelConfigSchema =>
  forChannel(buildPluginConfigSchema(schema, options));

export const buildJsonChannelConfigSchema = (schema: JsonSchema, options?: { uiHints?: Fields }): ChannelConfigSchema =>
  forChannel(buildJsonPluginConfigSchema(schema, options));

export const emptyChannelConfigSchema = (): ChannelConfigSchema => forChannel(emptyPluginConfigSchema());

interface DmRule {
  policy?: string;
  allowFrom?: readonly unknown[];
  ctx: { addIssue(issue: { code: "custom"; path: (string | number)[]; message: string }): void };
  path: (string | number)[];
  message: string;
}

const dmRule =
  (forPolicy: string, holds: (senders: string[]) => boolean) =>
  ({ policy, allowFrom, ctx, path, message }: DmRule): void => {
    if (policy === forPolicy && !holds(normalizeStringEntries(allowFrom)))
      ctx.addIssue({ code: "custom", path, message });
  };

export const requireOpenAllowFrom = dmRule("open", (senders) => senders.includes("*"));
export const requireAllowlistAllowFrom = dmRule("allowlist", (senders) => senders.length > 0);

export function requireChannelOpenAllowFrom(rule: Omit<DmRule, "path" | "message"> & { channel: string }): void {
  const message = `With dmPolicy "open", channels.${rule.channel}.allowFrom must hold "*".`;
  requireOpenAllowFrom({ ...rule, path: ["allowFrom"], message });
}

/** Labels and help for the settings that channels share. */
export function createChannelConfigUiHints({ channelLabel, ...subjects }: Fields & { channelLabel: string }): Fields {
  const help: Record<string, string> = {
    dmPolicy: "Who may write directly: senders who pair, those listed, everyone or nobody.",
    configWrites: "Whether the channel may change the config.",
    mentionPatterns: "Patterns that count as mentioning the assistant.",
    streaming: "How a reply is shown while it is written.",
    retry: "How a failed send is tried again.",
  };
  const wanted = Object.keys(help).filter((key) => subjects[key]);
  return Object.fromEntries(wanted.map((key) => [key, { label: `${channelLabel} ${key}`, help: help[key] }]));
}

/** Both rules of `dmPolicy`, for a channel or for one of its accounts. */
export function refineChannelDmPolicy(
  given: Pick<DmRule, "ctx"> & { channelId: string; value: Section; accountId?: string },
): void {
  const { channelId, value, accountId, ctx } = given;
  const { dmPolicy, allowFrom } = { ...value, ...(accountId && value.accounts?.[accountId]) } as Fields;
  const path = [...(accountId ? ["accounts", accountId] : []), "allowFrom"];
  const rule = { ctx, path, policy: String(dmPolicy), allowFrom: listOf(allowFrom) };
  const list = `With dmPolicy "${dmPolicy}", channels.${channelId}.${path.join(".")}`;
  requireOpenAllowFrom({ ...rule, message: `${list} must hold "*".` });
  requireAllowlistAllowFrom({ ...rule, message: `${list} must name a sender.` });
}
