import type { Deliver, Part } from "../../channels/channel.ts";
import { outcomeOf } from "../../channels/failures.ts";
import type { Config } from "../../config/setting.ts";
import { messageOf } from "../../core/errors.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { currentLink, findLink, type PluginLink } from "../../dialects/link.ts";
import { accountRunsOf, asDelivery } from "../../dialects/openclaw/channels/custody.ts";
import { arrivalOf } from "./arrival.ts";
import type { MsgContext, ReplyPayload } from "./contract.ts";
import type { TypingCallbacks } from "./reply-pipeline.ts";
import { type ProgressCallbacks, relayProgress } from "./turn-progress.ts";

type Kind = "tool" | "block" | "final";
type Counts = Record<Kind, number>;

export interface ReplyDispatcherOptions extends Fields {
  deliver(payload: ReplyPayload, info: { kind: Kind }): Awaitable<unknown>;
  /** Sees a payload after the sending hooks. `null` holds it back. */
  beforeDeliver?(payload: ReplyPayload, info: { kind: Kind }): Awaitable<ReplyPayload | null | undefined>;
  /** The same, before `beforeDeliver`. */
  transformReplyPayload?(payload: ReplyPayload): ReplyPayload | null;
  onSettled?(): Awaitable<unknown>;
  onError?(error: unknown, info: { kind: Kind }): unknown;
  onReplyStart?(): Awaitable<unknown>;
  onIdle?(): unknown;
  onCleanup?(): unknown;
  typingCallbacks?: TypingCallbacks;
}

export interface ReplyDispatcher {
  sendToolResult(payload: ReplyPayload): boolean;
  sendBlockReply(payload: ReplyPayload): boolean;
  sendFinalReply(payload: ReplyPayload): boolean;
  waitForIdle(): Promise<void>;
  getQueuedCounts(): Counts;
  markComplete(): void;
}

export interface ReplyOptions extends Fields, ProgressCallbacks {
  skillFilter?: string[];
  /** Stops the turn, unless it aborts because the account is stopping: a stored message is still answered then. */
  abortSignal?: AbortSignal;
}

export interface DispatchResult {
  queuedFinal: boolean;
  counts: Counts;
  outcome?: "completed" | "failed";
}

/** The outbox has to know how a delivery ended, which the public methods of a dispatcher do not say. */
const deliveries = new WeakMap<ReplyDispatcher, (payload: ReplyPayload) => Promise<unknown>>();

export function createReplyDispatcher(options: ReplyDispatcherOptions): ReplyDispatcher {
  const counts: Counts = { tool: 0, block: 0, final: 0 };
  let tail: Promise<unknown> = Promise.resolve();

  function deliver(kind: Kind, given: ReplyPayload): Promise<unknown> {
    counts[kind]++;
    const sent = tail.then(async () => {
      const own = options.transformReplyPayload ? options.transformReplyPayload(given) : given;
      const payload = own && (await options.beforeDeliver?.(own, { kind }));
      return own && payload !== null ? options.deliver(payload ?? own, { kind }) : undefined;
    });
    const report = (error: unknown): void => findLink()?.log.warn(`A reply was not delivered: ${messageOf(error)}`);
    tail = sent.catch((error: unknown) => (options.onError ?? report)(error, { kind })).catch(report);
    return sent;
  }
  const queue = (kind: Kind) => (payload: ReplyPayload) => Boolean(deliver(kind, payload));

  const dispatcher: ReplyDispatcher = {
    sendToolResult: queue("tool"),
    sendBlockReply: queue("block"),
    sendFinalReply: queue("final"),
    waitForIdle: async () => void (await tail),
    getQueuedCounts: () => ({ ...counts }),
    markComplete: () => void tail.then(() => options.onIdle?.()),
  };
  deliveries.set(dispatcher, (payload) => deliver("final", payload));
  return dispatcher;
}

export function createReplyDispatcherWithTyping(options: ReplyDispatcherOptions): {
  dispatcher: ReplyDispatcher;
  replyOptions: ReplyOptions;
  markDispatchIdle(): void;
  markRunComplete(): void;
} {
  const { typingCallbacks: typing } = options;
  let isIdle = false;
  const markIdle = (): void => {
    if (isIdle) return;
    isIdle = true;
    (options.onIdle ?? typing?.onIdle)?.();
    (options.onCleanup ?? typing?.onCleanup)?.();
  };
  return {
    dispatcher: createReplyDispatcher({ ...options, onIdle: markIdle }),
    replyOptions: { onReplyStart: options.onReplyStart ?? typing?.onReplyStart },
    markDispatchIdle: markIdle,
    markRunComplete: markIdle,
  };
}

export async function withReplyDispatcher<Result>(params: {
  dispatcher: ReplyDispatcher;
  run(): Promise<Result>;
  onSettled?(): Awaitable<unknown>;
}): Promise<Result> {
  try {
    return await params.run();
  } finally {
    params.dispatcher.markComplete();
    await params.dispatcher.waitForIdle();
    await params.onSettled?.();
  }
}

/** Stores the message, and resolves when its answer has been handed to the dispatcher. */
export async function dispatchReplyFromConfig(
  {
    ctx,
    dispatcher,
    replyOptions,
  }: { ctx: MsgContext; cfg?: Config; dispatcher: ReplyDispatcher; replyOptions?: ReplyOptions },
  link: PluginLink = currentLink(),
): Promise<DispatchResult> {
  if (replyOptions?.skillFilter)
    link.warn(
      "It limits a chat to some skills, which Pulseclaw does not follow. Bind the chat to an agent that has only those.",
    );
  const send =
    deliveries.get(dispatcher) ??
    ((payload: ReplyPayload): Promise<void> => {
      dispatcher.sendFinalReply(payload);
      return dispatcher.waitForIdle();
    });
  const arrival = arrivalOf(link, ctx);
  const progress = relayProgress(link, replyOptions ?? {});
  let hasFailed = false;
  const deliver: Deliver = async (part) => {
    hasFailed ||= part.isError === true;
    // A "thinking" notice or a preview that arrived after the answer would replace it.
    await progress.settled();
    return outcomeOf(() => asDelivery(() => send(payloadOf(part))));
  };
  const stop = wishToStop(replyOptions?.abortSignal, accountRunsOf(link).get(arrival.conversation.accountId));
  const wishes = { signal: stop?.signal, takesWholeText: replyOptions?.onPartialReply !== undefined };
  const { parts } = await link.host.channels
    .dispatch(arrival, deliver, async (step) => progress.tell(step), wishes)
    .finally(stop?.detach);
  await progress.settled();
  const outcome = hasFailed ? "failed" : "completed";
  return { queuedFinal: parts > 0, counts: { tool: 0, block: 0, final: parts }, outcome };
}

/** Plugins often pass their account's own signal, which a reload or a restart aborts. That must lose no message. */
function wishToStop(given?: AbortSignal, account?: AbortSignal): { signal: AbortSignal; detach(): void } | undefined {
  if (!given) return undefined;
  const wish = new AbortController();
  const follow = (): void => void (given.aborted && !account?.aborted && wish.abort());
  given.addEventListener("abort", follow);
  follow();
  return { signal: wish.signal, detach: () => given.removeEventListener("abort", follow) };
}

export function dispatchReplyWithBufferedBlockDispatcher(
  params: { ctx: MsgContext; cfg?: Config; dispatcherOptions: ReplyDispatcherOptions; replyOptions?: ReplyOptions },
  link: PluginLink = currentLink(),
): Promise<DispatchResult> {
  const { dispatcher, replyOptions } = createReplyDispatcherWithTyping(params.dispatcherOptions);
  const onReplyStart = replyOptions.onReplyStart ?? params.replyOptions?.onReplyStart;
  const run = (): Promise<DispatchResult> =>
    dispatchReplyFromConfig(
      { ctx: params.ctx, dispatcher, replyOptions: { ...params.replyOptions, onReplyStart } },
      link,
    );
  return withReplyDispatcher({ dispatcher, run, onSettled: params.dispatcherOptions.onSettled });
}

interface Settling {
  dispatcher: ReplyDispatcher;
  replyOptions?: ReplyOptions;
  onSettled?(): Awaitable<unknown>;
}

export const settleReplyDispatcher = (params: Settling): Promise<void> =>
  withReplyDispatcher({ ...params, run: async () => {} });

export const dispatchInboundMessage = (params: Settling & { ctx: MsgContext }): Promise<DispatchResult> =>
  withReplyDispatcher({ ...params, run: () => dispatchReplyFromConfig(params) });

export const dispatchReplyFromConfigWithSettledDispatcher = (
  params: Settling & { ctxPayload: MsgContext },
): Promise<DispatchResult> => dispatchInboundMessage({ ...params, ctx: params.ctxPayload });

/** The answer to a message, for a plugin that sends it by itself. The gateway counts it as delivered. */
export async function getReplyFromConfig(
  ctx: MsgContext,
  replyOptions?: ReplyOptions,
): Promise<ReplyPayload | ReplyPayload[] | undefined> {
  const payloads: ReplyPayload[] = [];
  await dispatchReplyWithBufferedBlockDispatcher({
    ctx,
    replyOptions,
    dispatcherOptions: { deliver: (payload) => payloads.push(payload) },
  });
  return payloads.length > 1 ? payloads : payloads[0];
}

export const hasFinalInboundReplyDispatch = (result?: Partial<DispatchResult> | null): boolean =>
  Boolean(result?.queuedFinal || result?.counts?.final);

export const hasVisibleInboundReplyDispatch = (result?: Partial<DispatchResult> | null): boolean =>
  hasFinalInboundReplyDispatch(result) || Object.values(result?.counts ?? {}).some(Boolean);

export const readAgentRunTerminalOutcome = (result?: Partial<DispatchResult> | null): DispatchResult["outcome"] =>
  result?.outcome;

function payloadOf(part: Part): ReplyPayload {
  const payload = { ...part, mediaUrl: part.mediaUrls?.[0] };
  return Object.fromEntries(Object.entries(payload).filter(([, value]) => value !== undefined));
}
