import type { Fields } from "../../core/values.ts";
import { normalizeOptionalStringifiedId, normalizeStringEntries, readStringValue } from "../values/strings.ts";
import { readStringOrNumberParam, readStringParam, ToolInputError } from "./params.ts";

/** Tells which of a channel's actions its config leaves switched on. */
export const createActionGate =
  (actions?: Fields) =>
  (name: string, byDefault = true): boolean =>
    actions?.[name] === undefined ? byDefault : actions[name] !== false;

/** The same for an account, which falls back on its channel. */
export const createAccountActionGate = (layers: { baseActions?: Fields; accountActions?: Fields }) =>
  createActionGate({ ...layers.baseActions, ...layers.accountActions });

export function readReactionParams(
  params: Fields,
  options: { emojiKey?: string; removeKey?: string; removeErrorMessage: string },
): { emoji: string; remove: boolean; isEmpty: boolean } {
  const remove = params[options.removeKey ?? "remove"] === true;
  const emoji = readStringParam(params, options.emojiKey ?? "emoji", { required: true, allowEmpty: true });
  if (remove && !emoji) throw new ToolInputError(options.removeErrorMessage);
  return { emoji, remove, isEmpty: !emoji };
}

/** The message that an action names, else the one being answered. */
export const resolveReactionMessageId = (call: {
  args: Fields;
  toolContext?: { currentMessageId?: string | number };
}): string | number | undefined =>
  readStringOrNumberParam(call.args, "messageId") ?? call.toolContext?.currentMessageId;

/** Where a tool call sends a message, if it is that kind of call. */
export function extractToolSend(
  args: Fields,
  action = "sendMessage",
): { to: string; accountId?: string; threadId?: string } | null {
  const to = readStringValue(args.to);
  if (!to || readStringValue(args.action)?.trim() !== action) return null;
  const accountId = readStringValue(args.accountId)?.trim();
  return { to, accountId, threadId: normalizeOptionalStringifiedId(args.threadId) };
}

type ActionGate = ReturnType<typeof createActionGate>;

/** An action is on if any of the accounts has it on. */
export const createUnionActionGate =
  <Account>(accounts: readonly Account[], gateOf: (account: Account) => ActionGate): ActionGate =>
  (name, byDefault = true) =>
    accounts.some((account) => gateOf(account)(name, byDefault));

export const listTokenSourcedAccounts = <Account extends { tokenSource?: string }>(
  accounts: readonly Account[],
): Account[] => accounts.filter(({ tokenSource }) => tokenSource !== "none");

/** A poll with its texts trimmed, or an error that says what is wrong with it. */
export function normalizePollInput<Poll extends { question: string; options?: string[]; maxSelections?: number }>(
  poll: Poll,
  { maxOptions = Number.POSITIVE_INFINITY } = {},
): Poll {
  const [question, options] = [poll.question.trim(), normalizeStringEntries(poll.options)];
  const maxSelections = Math.floor(poll.maxSelections ?? 1);
  if (!question || options.length < 2) throw new ToolInputError("A poll needs a question and at least two options.");
  if (options.length > maxOptions) throw new ToolInputError(`A poll may have at most ${maxOptions} options.`);
  if (!(maxSelections >= 1 && maxSelections <= options.length))
    throw new ToolInputError(`maxSelections must be from 1 to ${options.length}.`);
  return { ...poll, question, options, maxSelections };
}
