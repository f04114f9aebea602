import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import type { Conversation } from "../../core/caller.ts";
import { type Awaitable, type Fields, isRecord, memoize } from "../../core/values.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { createDedupeCache } from "../values/recent.ts";

// For a channel that hears button presses itself, and offers them to the plugin that registered their namespace.

const pressesOf = memoize((_link: PluginLink) => createDedupeCache({ ttlMs: 5 * 60_000, maxSize: 4096 }));

interface Press {
  data: string;
  /** A press that comes again under the same id is not handled again. */
  dedupeId?: string;
  onMatched?(): Awaitable<unknown>;
  afterInvoke?(result: unknown): Awaitable<unknown>;
}

interface Match {
  namespace: string;
  payload: string;
  /** With `from`, the handler is also given the calls that bind that conversation to its plugin. */
  registration: { handler(context: Fields, from?: Conversation): Promise<unknown> };
}

export interface PressOutcome {
  matched: boolean;
  handled: boolean;
  duplicate: boolean;
  result?: unknown;
}

export async function dispatchPluginInteractiveHandler(
  press: Press & { channel: string; invoke(match: Match): Awaitable<unknown> },
): Promise<PressOutcome> {
  const link = currentLink();
  const { channel, dedupeId } = press;
  const [namespace = "", ...payload] = press.data.trim().split(":");
  if (!(await link.host.channels.hasButtonHandler(channel, namespace)))
    return { matched: false, handled: false, duplicate: false };
  if (pressesOf(link).check(dedupeId)) return { matched: true, handled: true, duplicate: true };
  try {
    await press.onMatched?.();
    const handler: Match["registration"]["handler"] = (context, from) =>
      link.host.channels.callButtonHandler(channel, namespace, context, from);
    const result = await press.invoke({ namespace, payload: payload.join(":"), registration: { handler } });
    await press.afterInvoke?.(result);
    return { matched: true, handled: !isRecord(result) || result.handled !== false, duplicate: false, result };
  } catch (error) {
    pressesOf(link).delete(dedupeId);
    throw error;
  }
}

interface PressPlace {
  accountId?: string;
  conversationId: string;
  threadId?: string;
}

interface DescribedPress extends Press {
  ctx: Fields & PressPlace & { senderId?: string; isGroup?: boolean; auth?: { isAuthorizedSender?: boolean } };
  respond: Fields;
  conversation?: PressPlace;
}

/** `interactiveKey` is the member of a handler's context that describes the press. */
export function createChannelInteractiveDispatcher(options: {
  channel: string;
  interactiveKey: string;
  dispatchInteractiveKey?: string;
}): (press: DescribedPress) => Promise<PressOutcome> {
  const { channel, interactiveKey, dispatchInteractiveKey = interactiveKey } = options;
  return ({ ctx, respond, conversation = ctx, ...press }) => {
    const { [dispatchInteractiveKey]: details, ...context } = ctx;
    const { accountId = DEFAULT_ACCOUNT, conversationId: chatId, threadId } = conversation;
    const chatType = ctx.isGroup ? "group" : "direct";
    const from: Conversation = { channel, accountId, chatId, chatType, threadId, senderId: ctx.senderId };
    return dispatchPluginInteractiveHandler({
      ...press,
      channel,
      invoke: ({ registration, ...named }) =>
        registration.handler(
          { ...context, channel, respond, [interactiveKey]: { ...(details as Fields), data: press.data, ...named } },
          ctx.auth?.isAuthorizedSender ? from : undefined,
        ),
    });
  };
}
