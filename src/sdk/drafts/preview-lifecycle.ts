import { isChannelPartialDeliveryError } from "../replies/results.ts";
import {
  type Answer,
  type Draft,
  deliverWithFinalizableLivePreviewAdapter,
  type PreviewOutcome,
  removeDraft,
  type Sent,
  sendAnew,
} from "./finalize.ts";

interface LifecycleOptions<Id> {
  draft?: Draft<Id>;
  /** Keeps the draft beside an answer that reports an error. */
  retainOnError?: boolean;
  /** Deletes the draft of a turn that ended well with no answer. */
  cleanupUndelivered?: boolean;
  onFinalStarted?(): void;
  onFinalDelivered?(): void;
  onCleanupFailure?(error: unknown): void;
}

type Ending = "pending" | "sending" | "delivered" | "error" | "partial" | "failed" | "suppressed";

/** Remembers what became of a turn's answer, so that its draft is deleted only when that loses nothing. */
export function createLivePreviewLifecycle<Payload, Id>(options: LifecycleOptions<Id> = {}) {
  const fresh = (): { ending: Ending; isDraftKept: boolean } => ({ ending: "pending", isDraftKept: false });
  let turn = fresh();
  const endedAs = (...endings: Ending[]): boolean => endings.includes(turn.ending);

  function begin(): void {
    if (turn.ending !== "pending") return;
    turn.ending = "sending";
    options.onFinalStarted?.();
  }

  /** A turn whose answer arrived stays so, whatever happens to a later part of it. */
  function end(ending: Ending, of = turn): void {
    if (of.ending === "delivered") return;
    of.ending = ending;
    if (ending === "delivered" && of === turn) options.onFinalDelivered?.();
  }

  async function cleanup({ failed = false } = {}): Promise<void> {
    const own = turn;
    await options.draft?.discardPending?.();
    const isReplaced = endedAs("delivered") || (endedAs("error") && !options.retainOnError);
    const isUnused = endedAs("pending", "suppressed") && options.cleanupUndelivered && !failed;
    if (own === turn && !own.isDraftKept && (isReplaced || isUnused)) await removeDraft(options);
  }

  async function deliver<Edit>(answer: Answer<Payload, Id, Edit> & { isError?: boolean }): Promise<PreviewOutcome> {
    if (answer.kind !== "final") return sendAnew(answer);
    const own = turn;
    begin();
    try {
      const outcome = await deliverWithFinalizableLivePreviewAdapter({
        ...answer,
        draft: own.isDraftKept || endedAs("delivered") ? undefined : options.draft,
        keepsDraft: answer.isError && options.retainOnError,
        onCleanupFailure: options.onCleanupFailure,
        onPromoted: () => Object.assign(own, { isDraftKept: true }),
      });
      own.isDraftKept ||= outcome.kind === "preview-retained";
      const arrived = answer.isError ? "error" : "delivered";
      end(outcome.deliveryResult ? arrived : "suppressed", own);
      return outcome;
    } catch (error) {
      end(own.isDraftKept || isChannelPartialDeliveryError(error) ? "partial" : "failed", own);
      throw error;
    }
  }

  return {
    deliver,
    cleanup,
    /** For an answer that reached the chat by some other way. */
    async observeDelivery({ visibleReplySent }: Sent): Promise<void> {
      if (!visibleReplySent) return;
      begin();
      end("delivered");
      await cleanup();
    },
    observeFailure(): void {
      if (!endedAs("error", "partial")) end("failed");
    },
    retainPreview(): void {
      turn.isDraftKept = true;
    },
    reset(): void {
      turn = fresh();
    },
    get previewFinalized(): boolean {
      return turn.isDraftKept || endedAs("delivered");
    },
    get finalStarted(): boolean {
      return !endedAs("pending");
    },
    get finalDelivered(): boolean {
      return endedAs("delivered", "error", "partial");
    },
    get finalSucceeded(): boolean {
      return endedAs("delivered");
    },
    get finalFailed(): boolean {
      return endedAs("failed", "partial");
    },
  };
}
