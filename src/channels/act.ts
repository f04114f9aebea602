import { applySendingHooks } from "../agent/sending.ts";
import type { Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { HookContext } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import { type Fields, listOf } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { callChannel, type Line } from "./find.ts";

/** The fields of an action that a reader will see. */
const VISIBLE_FIELDS = ["message", "pollQuestion", "pollOption"];

/** Edits, reacts, polls and the like. Their text passes the sending hooks, as that of any message does. */
export async function act(
  host: Host,
  line: Line,
  to: Conversation,
  action: string,
  params: Fields,
  context: HookContext,
): Promise<unknown> {
  const { channel, account } = line;
  if (!account.actions?.includes(action)) {
    throw new Problem("UNSUPPORTED", `Channel "${channel.id}" has no action "${action}"`, {
      fix: `Use one of: ${[...new Set(["send", "reply", ...(account.actions ?? [])])].join(", ")}.`,
    });
  }
  const screened = { ...params };
  for (const field of VISIBLE_FIELDS.filter((name) => params[name] !== undefined)) {
    const screen = (text: unknown): Promise<Reply | undefined> =>
      applySendingHooks(host, { ...context, conversation: to }, { text: String(text) });
    const texts = (await Promise.all(listOf(params[field]).map(screen))).map((reply) => reply?.text);
    if (texts.includes(undefined)) throw new Problem("REFUSED", `A plugin's hook cancelled the ${action}.`);
    screened[field] = Array.isArray(params[field]) ? texts : texts[0];
  }
  return callChannel(line, action, () => channel.act?.(to, action, screened));
}
