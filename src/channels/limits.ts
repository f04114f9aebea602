import * as v from "valibot";
import { type Config, flag, optionalText, section, setting } from "../config/setting.ts";
import type { Conversation } from "../core/caller.ts";

const action = v.picklist(["allow", "deny"]);
const match = section({
  channel: optionalText,
  chatType: optionalText,
  keyPrefix: optionalText,
  rawKeyPrefix: optionalText,
});

const sendPolicy = setting(
  "session.sendPolicy",
  section({ default: v.optional(action, "allow"), rules: v.optional(v.array(v.object({ action, match })), []) }),
);

const commandSettings = setting(
  "commands",
  section({
    text: flag(true),
    /** By channel, or `*` for the rest. */
    allowFrom: v.optional(v.record(v.string(), v.array(v.union([v.string(), v.number()])))),
  }),
);

export const LIMIT_SETTINGS = [sendPolicy, commandSettings];

/** Whether `session.sendPolicy` forbids answers in this session. Any rule that denies wins. */
export function isSilenced(config: Config, { channel, chatType }: Conversation, sessionKey: string): boolean {
  const { rules, default: otherwise } = sendPolicy(config);
  const keys = [sessionKey, sessionKey.replace(/^agent:[^:]+:/, "")].map((key) => key.toLowerCase());
  const actions = rules
    .filter(({ match }) => !match.channel || match.channel.toLowerCase() === channel)
    .filter(({ match }) => !match.chatType || ["direct", "dm"].includes(match.chatType) === (chatType === "direct"))
    .filter(({ match }) => keys.some((key) => key.startsWith(match.keyPrefix?.toLowerCase() ?? "")))
    .filter(({ match }) => keys[0]?.startsWith(match.rawKeyPrefix?.toLowerCase() ?? ""))
    .map((rule) => rule.action);
  return actions.length > 0 ? actions.includes("deny") : otherwise === "deny";
}

/** Whether `commands` lets a sender, whom their channel has authorized, use commands. */
export function mayUseCommands(config: Config, { channel, senderId }: Conversation): boolean {
  const { text, allowFrom } = commandSettings(config);
  const listed = allowFrom?.[channel] ?? allowFrom?.["*"];
  const names = ["*", senderId, `${channel}:${senderId}`, `user:${senderId}`];
  return text && (!listed || listed.some((entry) => names.includes(String(entry))));
}
