import { messageOf } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { logWarn } from "../host/logging.ts";

// A draft is a message that a channel edits again and again while its text grows.

interface DraftOptions<Value> {
  throttleMs: number;
  /** `false` says that the platform did not take it, so it stays pending. */
  sendOrEditStreamMessage(value: Value): Promise<unknown>;
  emptyValue?: Value;
  isEmpty?(value: Value): boolean;
  onBackgroundFlushError?(error: unknown): void;
}

export interface DraftStreamLoop<Value = string> {
  update(value: Value): void;
  /** Sends what is pending now, without waiting out the throttle. */
  flush(): Promise<void>;
  stop(): void;
  takePending(): Value;
  resetPending(): void;
  resetThrottleWindow(): void;
  waitForInFlight(): Promise<void>;
}

/** Sends the latest value, one edit at a time and at most one in each `throttleMs`. */
export function createDraftStreamLoop<Value = string>(
  options: DraftOptions<Value> & { isStopped(): boolean },
): DraftStreamLoop<Value> {
  const { emptyValue = "" as Value, isEmpty = (value) => typeof value === "string" && !value.trim() } = options;
  const { onBackgroundFlushError = (error) => logWarn(`A draft was not updated: ${messageOf(error)}`) } = options;
  const edits = new KeyedQueue();
  let pending = emptyValue;
  let sentAt = Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;

  function takePending(): Value {
    const value = pending;
    clearTimeout(timer);
    [pending, timer] = [emptyValue, undefined];
    return value;
  }

  async function sendPending(): Promise<void> {
    const value = takePending();
    if (isEmpty(value) || options.isStopped()) return;
    let wasTaken = false;
    sentAt = Date.now();
    try {
      wasTaken = (await options.sendOrEditStreamMessage(value)) !== false;
    } finally {
      if (!wasTaken && isEmpty(pending)) pending = value;
    }
  }

  const flush = (): Promise<void> => edits.enqueue("", sendPending);
  return {
    update(value) {
      if (options.isStopped()) return;
      pending = value;
      const waitMs = Math.max(0, sentAt + options.throttleMs - Date.now());
      timer ??= setTimeout(() => flush().catch(onBackgroundFlushError), waitMs);
    },
    flush,
    takePending,
    stop: () => void takePending(),
    resetPending: () => void takePending(),
    resetThrottleWindow() {
      sentAt = Number.NEGATIVE_INFINITY;
    },
    waitForInFlight: () => edits.settled(),
  };
}

export interface DraftControls<Value = string> {
  loop: DraftStreamLoop<Value>;
  update(value: Value): void;
  /** Sends the last value, and takes no more. */
  stop(): Promise<void>;
  /** Keeps the message as it is now. */
  seal(): Promise<void>;
  stopForClear(): Promise<void>;
  discardPending(): Promise<void>;
}

export function createFinalizableDraftStreamControls<Value = string>(
  options: DraftOptions<Value> & { isStopped(): boolean; isFinal(): boolean; markStopped(): void; markFinal(): void },
): DraftControls<Value> {
  const loop = createDraftStreamLoop(options);
  const abandon = (mark: "markStopped" | "markFinal") => (): Promise<void> => {
    options[mark]();
    loop.stop();
    return loop.waitForInFlight();
  };
  return {
    loop,
    update: (value) => void (options.isFinal() || loop.update(value)),
    stop() {
      options.markFinal();
      return loop.flush();
    },
    seal: abandon("markFinal"),
    stopForClear: abandon("markStopped"),
    discardPending: abandon("markStopped"),
  };
}

type StatefulDraft<Value> = DraftOptions<Value> & { state: { stopped: boolean; final: boolean } };

export function createFinalizableDraftStreamControlsForState<Value = string>(
  options: StatefulDraft<Value>,
): DraftControls<Value> {
  const { state } = options;
  return createFinalizableDraftStreamControls({
    ...options,
    isStopped: () => state.stopped,
    isFinal: () => state.final,
    markStopped: () => Object.assign(state, { stopped: true }),
    markFinal: () => Object.assign(state, { final: true }),
  });
}

interface DraftId<Id> {
  stopForClear(): Promise<void>;
  readMessageId(): Id | undefined;
  clearMessageId(): void;
}

interface DraftRemoval<Id> {
  isValidMessageId(id: unknown): id is Id;
  deleteMessage(id: Id): Promise<unknown>;
  onDeleteSuccess?(id: Id): void;
  onDeleteFailure?(id: Id): void;
  warn?(message: string): void;
  warnPrefix: string;
}

/** The id is read after the last edit, since the first one is what makes it. */
export async function takeMessageIdAfterStop<Id>(draft: DraftId<Id>): Promise<Id | undefined> {
  await draft.stopForClear();
  const id = draft.readMessageId();
  draft.clearMessageId();
  return id;
}

/** Resolves to whether it was deleted. */
async function remove<Id>(draft: DraftRemoval<Id>, id: Id): Promise<boolean> {
  try {
    await draft.deleteMessage(id);
    draft.onDeleteSuccess?.(id);
    return true;
  } catch (error) {
    (draft.warn ?? logWarn)(`${draft.warnPrefix}: ${messageOf(error)}`);
    draft.onDeleteFailure?.(id);
    return false;
  }
}

export async function clearFinalizableDraftMessage<Id>(draft: DraftId<Id> & DraftRemoval<Id>): Promise<void> {
  const id = await takeMessageIdAfterStop(draft);
  if (draft.isValidMessageId(id)) await remove(draft, id);
}

type IdHolder<Id> = Omit<DraftId<Id>, "stopForClear">;

/** A draft that can also be deleted. A deletion that fails is tried again at the next stop or cleanup. */
export function createFinalizableDraftLifecycle<Id, Value = string>(
  options: StatefulDraft<Value> & IdHolder<Id> & DraftRemoval<Id>,
) {
  const controls = createFinalizableDraftStreamControlsForState(options);
  const cleanups = new KeyedQueue();
  const doomed = new Set<Id>();

  async function deleteOne(id: Id): Promise<void> {
    if (doomed.delete(id) && !(await remove(options, id))) doomed.add(id);
  }

  const cleanupPending = (prepare?: () => unknown): Promise<void> =>
    cleanups.enqueue("", async () => {
      await prepare?.();
      for (const id of [...doomed]) if (id !== options.readMessageId()) await deleteOne(id);
    });

  const clearWithStop = (stopForClear: () => Promise<void>, holder: IdHolder<Id> = options): Promise<void> =>
    cleanupPending(async () => {
      const id = await takeMessageIdAfterStop({ ...holder, stopForClear });
      if (options.isValidMessageId(id)) doomed.add(id);
    });

  return {
    ...controls,
    cleanupPending,
    clearWithStop,
    clear: (): Promise<void> => clearWithStop(controls.stopForClear),
    stop: (): Promise<void> => controls.stop().then(() => cleanupPending()),
    /** Deletes a message that is no longer the draft, now or with `defer` at the next cleanup. */
    async retire(id: Id, { defer = false } = {}): Promise<void> {
      doomed.add(id);
      if (!defer) await deleteOne(id);
    },
  };
}
