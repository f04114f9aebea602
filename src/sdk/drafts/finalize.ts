import { messageOf } from "../../core/errors.ts";
import { type Awaitable, type Fields, isRecord } from "../../core/values.ts";
import { logWarn } from "../host/logging.ts";
import {
  createMessageReceiptFromOutboundResults,
  isChannelPartialDeliveryError,
  type MessageReceipt,
} from "../replies/results.ts";

// How an answer takes the place of its draft: by a last edit where that can be done, and else as a new message.

export interface Draft<Id> {
  id(): Id | undefined;
  flush(): Promise<unknown>;
  seal?(): Promise<unknown>;
  discardPending?(): Promise<unknown>;
  /** Deletes the draft. `false` says that the platform did not confirm it. */
  clear(): Promise<unknown>;
}

/** What a sender resolves to. Nothing at all means that it was sent. */
export type Sent = Fields & { visibleReplySent?: boolean };

export interface PreviewAdapter<Payload, Id, Edit> {
  draft?: Draft<Id>;
  /** Gives nothing for an answer that an edit cannot carry. */
  buildFinalEdit?(payload: Payload): Edit | undefined;
  editFinal?(id: Id, edit: Edit): Promise<unknown>;
  resolveFinalizedId?(id: Id, edit: Edit): Id | undefined;
  createPreviewReceipt?(id: Id, edit: Edit): MessageReceipt;
  onPreviewFinalized?(id: Id, receipt: MessageReceipt): Awaitable<unknown>;
  /** What is left to send after the edit, such as files. */
  buildSupplementalPayload?(payload: Payload): Payload | undefined;
  deliverSupplemental?(payload: Payload): Promise<unknown>;
  logPreviewEditFailure?(error: unknown): void;
  /** `retain` says that the edit may have arrived, so the answer must not be sent again. */
  handlePreviewEditError?(failure: {
    error: unknown;
    id: Id;
    edit: Edit;
    payload: Payload;
  }): Awaitable<string | undefined>;
}

export interface Answer<Payload, Id, Edit> {
  kind: string;
  payload: Payload;
  adapter?: PreviewAdapter<Payload, Id, Edit>;
  deliverNormally(payload: Payload): Promise<unknown>;
  onNormalDelivered?(): Awaitable<unknown>;
}

export interface PreviewOutcome {
  kind: "preview-finalized" | "preview-retained" | "normal-delivered" | "normal-skipped";
  deliveryResult?: Sent;
}

type Handover<Payload, Id, Edit> = Answer<Payload, Id, Edit> &
  PreviewAdapter<Payload, Id, Edit> & {
    /** Told as soon as the draft holds the answer, after which nothing may delete it. */
    onPromoted?(): void;
    keepsDraft?: boolean;
    onCleanupFailure?(error: unknown): void;
  };

const sentFrom = (result: unknown): Sent =>
  isRecord(result) ? { visibleReplySent: true, ...result } : { visibleReplySent: result !== false };

export const createPreviewMessageReceipt = ({
  id,
  ...place
}: {
  id: unknown;
  threadId?: string;
  replyToId?: string;
}): MessageReceipt =>
  createMessageReceiptFromOutboundResults({ ...place, kind: "preview", results: [{ messageId: id }] });

export async function sendAnew<Payload>(
  answer: Omit<Answer<Payload, never, never>, "adapter">,
): Promise<PreviewOutcome> {
  const deliveryResult = sentFrom(await answer.deliverNormally(answer.payload));
  if (!deliveryResult.visibleReplySent) return { kind: "normal-skipped" };
  await answer.onNormalDelivered?.();
  return { kind: "normal-delivered", deliveryResult };
}

/** Resolves to nothing when the answer has to be sent anew. */
async function editInPlace<Payload, Id, Edit>(
  steps: Handover<Payload, Id, Edit>,
  draft: Draft<Id>,
): Promise<PreviewOutcome | undefined> {
  const { payload } = steps;
  const edit = steps.buildFinalEdit?.(payload);
  if (edit === undefined || !steps.editFinal) return undefined;
  await draft.flush();
  const id = draft.id();
  if (id === undefined) return undefined;
  await draft.seal?.();
  let edited: Sent;
  try {
    edited = sentFrom(await steps.editFinal(id, edit));
  } catch (error) {
    if (isChannelPartialDeliveryError(error)) {
      steps.onPromoted?.();
      throw error;
    }
    steps.logPreviewEditFailure?.(error);
    const isRetained = (await steps.handlePreviewEditError?.({ error, id, edit, payload })) === "retain";
    return isRetained ? { kind: "preview-retained" } : undefined;
  }
  if (!edited.visibleReplySent) return undefined;

  steps.onPromoted?.();
  const finalId = steps.resolveFinalizedId?.(id, edit) ?? id;
  const receipt = steps.createPreviewReceipt?.(finalId, edit) ?? createPreviewMessageReceipt({ id: finalId });
  await steps.onPreviewFinalized?.(finalId, receipt);
  const rest = steps.buildSupplementalPayload?.(payload);
  if (rest !== undefined) {
    const sent = sentFrom(steps.deliverSupplemental ? await steps.deliverSupplemental(rest) : false);
    if (!sent.visibleReplySent && !sent.suppression) await sendAnew({ ...steps, payload: rest });
  }
  return { kind: "preview-finalized", deliveryResult: { receipt, ...edited } };
}

/** A draft that stays behind is untidy, but it must not make an answer that arrived count as failed. */
export async function removeDraft({
  draft,
  onCleanupFailure,
}: {
  draft?: Draft<unknown>;
  onCleanupFailure?(error: unknown): void;
}): Promise<void> {
  try {
    if ((await draft?.clear()) === false) throw new Error("the platform did not confirm it");
  } catch (error) {
    if (onCleanupFailure) onCleanupFailure(error);
    else logWarn(`A draft was not deleted: ${messageOf(error)}`);
  }
}

export async function deliverWithFinalizableLivePreviewAdapter<Payload, Id, Edit>(
  given: Handover<Payload, Id, Edit>,
): Promise<PreviewOutcome> {
  const steps = { ...given.adapter, ...given };
  const { draft } = steps;
  if (steps.kind !== "final" || !draft) return sendAnew(steps);
  const edited = await editInPlace(steps, draft);
  if (edited) return edited;
  await draft.discardPending?.();
  const outcome = await sendAnew(steps);
  if (outcome.deliveryResult && !steps.keepsDraft) await removeDraft(steps);
  return outcome;
}

export const defineFinalizableLivePreviewAdapter = <Payload, Id, Edit>(
  adapter: PreviewAdapter<Payload, Id, Edit>,
): PreviewAdapter<Payload, Id, Edit> => adapter;

export async function deliverFinalizableDraftPreview<Payload, Id, Edit>(
  steps: Handover<Payload, Id, Edit>,
): Promise<Exclude<PreviewOutcome["kind"], "preview-retained">> {
  const { kind } = await deliverWithFinalizableLivePreviewAdapter(steps);
  return kind === "preview-retained" ? "normal-skipped" : kind;
}
