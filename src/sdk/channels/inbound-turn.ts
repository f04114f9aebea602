import type { Awaitable, Fields } from "../../core/values.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { type DroppedMessage, recordDroppedChannelInboundHistory } from "../replies/history.ts";
import type { MsgContext, ReplyPayload } from "./contract.ts";
import {
  dispatchReplyWithBufferedBlockDispatcher,
  type ReplyDispatcherOptions,
  type ReplyOptions,
} from "./dispatcher.ts";
import { createChannelReplyPipeline } from "./reply-pipeline.ts";

interface Admission {
  kind: "dispatch" | "observeOnly" | "handled" | "drop";
  reason?: string;
  /** Keeps a dropped message as context for the next one that is answered. */
  recordHistory?: boolean;
}

type Preflight = DroppedMessage["preflight"] & { admission?: Admission };

/** Lets a plugin's own queue know that the gateway has taken the message over. */
export interface Adoption {
  /** The next message of the chat, which may be `/stop` or `/approve`, need not wait for this turn. */
  onDeferred?(): void;
  onAdopted?(): Awaitable<unknown>;
}

type Deliverer = ReplyDispatcherOptions["deliver"];

export interface ChannelTurn {
  ctxPayload: MsgContext;
  admission?: Admission;
  afterRecord?(): Awaitable<unknown>;
  /** Given by a plugin that dispatches in its own way. */
  runDispatch?(): Promise<unknown>;
  delivery?: Pick<ReplyDispatcherOptions, "onError"> & {
    deliver?: Deliverer;
    deliverWithProviderMessageSending?: Deliverer;
    preparePayload?: ReplyDispatcherOptions["beforeDeliver"];
    onDelivered?(payload: ReplyPayload, info: Fields, result: unknown): Awaitable<unknown>;
  };
  dispatcherOptions?: Partial<ReplyDispatcherOptions>;
  replyPipeline?: Parameters<typeof createChannelReplyPipeline>[0];
  replyOptions?: ReplyOptions & { turnAdoptionLifecycle?: Adoption };
  turnAdoptionLifecycle?: Adoption;
}

export interface ChannelTurnResult {
  admission: Admission;
  dispatched: boolean;
  ctxPayload?: MsgContext;
  routeSessionKey?: string;
  dispatchResult?: unknown;
}

/** Dispatches a turn that the plugin has put together. */
export async function dispatchChannelInboundReply(
  turn: ChannelTurn,
  link: PluginLink = currentLink(),
): Promise<ChannelTurnResult> {
  const { ctxPayload, delivery = {}, admission = { kind: "dispatch" } } = turn;
  const known = { admission, ctxPayload, routeSessionKey: ctxPayload.SessionKey };
  await turn.afterRecord?.();
  if (admission.kind !== "dispatch") return { ...known, dispatched: false };

  const deliver: Deliverer = async (given, info) => {
    const payload = await delivery.preparePayload?.(given, info);
    if (payload === null) return undefined;
    const send = delivery.deliver ?? delivery.deliverWithProviderMessageSending;
    if (!send) throw new Error("the turn has no delivery.deliver");
    const result = await send(payload ?? given, info);
    await delivery.onDelivered?.(payload ?? given, info, result);
    return result;
  };
  const pipeline = createChannelReplyPipeline(turn.replyPipeline ?? {});
  const dispatcherOptions = { ...pipeline, onError: delivery.onError, ...turn.dispatcherOptions, deliver };
  const adoption = turn.turnAdoptionLifecycle ?? turn.replyOptions?.turnAdoptionLifecycle;
  adoption?.onDeferred?.();
  const dispatchResult = await (turn.runDispatch?.() ??
    dispatchReplyWithBufferedBlockDispatcher(
      { ctx: ctxPayload, dispatcherOptions, replyOptions: turn.replyOptions },
      link,
    ));
  await adoption?.onAdopted?.();
  return { ...known, dispatched: true, dispatchResult };
}

export interface InboundEventAdapter<Raw, Input> {
  ingest(raw: Raw): Awaitable<Input | null | undefined>;
  classify?(input: Input): Awaitable<{ kind: string; canStartAgentTurn: boolean }>;
  preflight?(input: Input, eventClass: Fields): Awaitable<Admission | Preflight | null | undefined>;
  resolveTurn(input: Input, eventClass: Fields, preflight: Fields): Awaitable<ChannelTurn>;
  onFinalize?(result: ChannelTurnResult): Awaitable<unknown>;
}

/** Takes one event of a platform through the plugin's adapter, and dispatches it if it comes to a turn. */
export async function runChannelInboundEvent<Raw, Input extends DroppedMessage["input"]>(
  {
    raw,
    adapter,
    turnAdoptionLifecycle,
  }: { raw: Raw; adapter: InboundEventAdapter<Raw, Input>; turnAdoptionLifecycle?: Adoption },
  link: PluginLink = currentLink(),
): Promise<ChannelTurnResult> {
  const input = await adapter.ingest(raw);
  if (!input) return { admission: { kind: "drop", reason: "ingest-null" }, dispatched: false };
  const eventClass = (await adapter.classify?.(input)) ?? { kind: "message", canStartAgentTurn: true };
  if (!eventClass.canStartAgentTurn)
    return { admission: { kind: "handled", reason: `event:${eventClass.kind}` }, dispatched: false };
  const checked = (await adapter.preflight?.(input, eventClass)) ?? {};
  const preflight: Preflight = "kind" in checked ? { admission: checked } : checked;
  const { admission } = preflight;
  if (admission?.kind === "drop" && (admission.recordHistory || preflight.history?.recordOnDrop))
    await recordDroppedChannelInboundHistory({ input, preflight });
  if (admission?.kind === "drop" || admission?.kind === "handled") return { admission, dispatched: false };

  const turn = await adapter.resolveTurn(input, eventClass, preflight);
  let result: ChannelTurnResult = { admission: admission ?? { kind: "dispatch" }, dispatched: false };
  try {
    result = await dispatchChannelInboundReply({ admission, turnAdoptionLifecycle, ...turn }, link);
    return result;
  } finally {
    await adapter.onFinalize?.(result);
  }
}
