import { setMaxListeners } from "node:events";
import { Problem } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { type Awaitable, type Fields, lazy } from "../../core/values.ts";
import { logError, logWarn } from "../host/logging.ts";
import { createDeferred } from "../values/waiting.ts";
import { type DeliveryResult, deliverWithRetries, type RetryRules } from "./delivery.ts";
import type { IngressLifecycle } from "./lifecycle.ts";
import type { ChannelIngressQueue, IngressRecord } from "./queue.ts";

interface EventFacts {
  eventId: string;
  laneKey?: string;
}

/** How an event is stored. Without `encode` and `decode`, its serialised form is kept as `rawEvent`. */
interface PayloadCodec<Raw> {
  version: number;
  serialize(raw: Raw, context: { facts: EventFacts; receivedAt: number }): unknown;
  deserialize(body: unknown, context: { claim: IngressRecord }): Raw;
  encode?(stored: { version: number; body: unknown }): unknown;
  decode?(payload: unknown, context: { claim: IngressRecord }): { version: unknown; body: unknown };
  createClaimError(kind: "invalid-version", claim: IngressRecord): Error;
}

export interface IngressMonitorOptions<Raw> {
  queue: ChannelIngressQueue | (() => ChannelIngressQueue);
  /** Names an event, or answers nothing for one to ignore. */
  inspect(raw: Raw, context: { phase: "admission" }): Awaitable<EventFacts | null | undefined>;
  payload: PayloadCodec<Raw>;
  deliver(raw: Raw, lifecycle: IngressLifecycle, claim: IngressRecord): Awaitable<DeliveryResult>;
  drain?: RetryRules;
  abortSignal?: AbortSignal;
  /** With `durable-after-stop`, events are still stored after a stop, for the next start. */
  admissionMode?: string;
  onDurableAdmission?(raw: Raw, context: { facts: EventFacts; receivedAt: number; isNew: boolean }): Awaitable<void>;
  onAdmissionFailure?(raw: Raw, error: unknown): Awaitable<void>;
  createStoppedError?(): Error;
  onError?(error: unknown): void;
}

type Admission = { kind: "ignored" } | { kind: "durable"; queueResult: Fields };
type AdmitOptions = { receivedAt?: number; facts?: EventFacts };

export interface ChannelIngressMonitor<Raw>
  extends Record<"pause" | "stop" | "waitForIdle" | "waitForPumpIdle" | "waitForDeferredClaims", () => Promise<void>> {
  /** Stores an event. Once this resolves, the platform may be told that it arrived. */
  admit(raw: Raw, options?: AdmitOptions): Promise<Admission>;
  admitBatch(events: Raw[], options?: AdmitOptions): Promise<Admission[]>;
  start(): void;
  /** Delivers what was stored by other means than `admit`. */
  requestDrain(): void;
  ensureQueueAvailable(): void;
  isRunning(): boolean;
  isStopped(): boolean;
}

/** Stores a channel's events before they are acknowledged, then delivers each once, in order within its lane. */
export function createChannelIngressMonitor<Raw>(options: IngressMonitorOptions<Raw>): ChannelIngressMonitor<Raw> {
  const { payload: codec, onError = logError } = options;
  const queue = lazy(() => (typeof options.queue === "function" ? options.queue() : options.queue));
  const stopping = new AbortController();
  const signal = AbortSignal.any(options.abortSignal ? [stopping.signal, options.abortSignal] : [stopping.signal]);
  setMaxListeners(0, signal);
  const [storage, lanes] = [new KeyedQueue(), new KeyedQueue()];
  const underWay = new Map<string, Promise<void>>();
  let isStarted = false;
  const isRunning = (): boolean => isStarted && !signal.aborted;
  /** One use of the store at a time, so that a listing never holds an event that has just been completed. */
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => storage.enqueue("", work);

  function decode(claim: IngressRecord): Raw {
    const plain = claim.payload as Fields;
    const { version, body } = codec.decode?.(plain, { claim }) ?? { version: plain.version, body: plain.rawEvent };
    if (version !== codec.version) throw codec.createClaimError("invalid-version", claim);
    return codec.deserialize(body, { claim });
  }

  function schedule(claim: IngressRecord): void {
    if (!isRunning() || underWay.has(claim.id)) return;
    const [turn, lane] = [createDeferred(), createDeferred()];
    void lanes.enqueue(claim.laneKey ?? claim.id, () => {
      turn.resolve();
      return lane.promise;
    });
    const run = async (): Promise<void> => {
      const deliver = (lifecycle: IngressLifecycle) => options.deliver(decode(claim), lifecycle, claim);
      const delivery = { onLog: logWarn, ...options.drain, ...claim, signal, deliver, freeLane: lane.resolve };
      if (isRunning() && (await deliverWithRetries(delivery))) await inTurn(() => queue().complete(claim));
    };
    const end = (): void => {
      underWay.delete(claim.id);
      lane.resolve();
    };
    underWay.set(claim.id, turn.promise.then(run).catch(onError).finally(end));
  }

  async function store(raw: Raw, { facts: given, receivedAt = Date.now() }: AdmitOptions): Promise<Admission> {
    const facts = given ?? (await options.inspect(raw, { phase: "admission" }));
    if (!facts) return { kind: "ignored" };
    const [version, body] = [codec.version, codec.serialize(raw, { facts, receivedAt })];
    const payload = codec.encode?.({ version, body }) ?? { version, rawEvent: body };
    const queueResult = await queue().enqueue(facts.eventId, payload, { laneKey: facts.laneKey, receivedAt });
    await options.onDurableAdmission?.(raw, { facts, receivedAt, isNew: !queueResult.duplicate });
    if (!queueResult.duplicate) schedule(queueResult.record);
    return { kind: "durable", queueResult };
  }

  async function admit(raw: Raw, admitOptions: AdmitOptions = {}): Promise<Admission> {
    if (signal.aborted && options.admissionMode !== "durable-after-stop") {
      throw (
        options.createStoppedError?.() ?? new Problem("CANCELLED", "The channel has stopped, and takes no more events.")
      );
    }
    return inTurn(() => store(raw, admitOptions)).catch(async (error: unknown) => {
      await options.onAdmissionFailure?.(raw, error);
      throw error;
    });
  }

  function requestDrain(): void {
    inTurn(async () => {
      for (const claim of await queue().listPending()) schedule(claim);
    }).catch(onError);
  }

  async function waitForIdle(): Promise<void> {
    do await Promise.all([storage.settled(), ...underWay.values()]);
    while (underWay.size > 0);
  }

  return {
    admit,
    admitBatch: (events, admitOptions) => Promise.all(events.map((raw) => admit(raw, admitOptions))),
    start() {
      isStarted = true;
      requestDrain();
    },
    async pause() {
      isStarted = false;
    },
    stop() {
      stopping.abort();
      return waitForIdle();
    },
    requestDrain,
    waitForIdle,
    waitForDeferredClaims: waitForIdle,
    waitForPumpIdle: () => storage.settled(),
    ensureQueueAvailable: () => void queue(),
    isRunning,
    isStopped: () => signal.aborted,
  };
}

type Received = { kind: "durable" | "ignored" } | { kind: "invalid"; message: string };

/** A monitor for a webhook, whose `receive` tells a malformed event from a failure to store it. */
export function createStandardRawEventIngressMonitor<Raw>(
  options: Omit<IngressMonitorOptions<Raw>, "payload"> & {
    payload: Omit<PayloadCodec<Raw>, "version">;
    classifyAdmissionError(error: unknown): string | undefined;
  },
): ChannelIngressMonitor<Raw> & { receive(raw: Raw): Promise<Received> } {
  const monitor = createChannelIngressMonitor({ ...options, payload: { ...options.payload, version: 1 } });
  const receive = (raw: Raw): Promise<Received> =>
    monitor.admit(raw).catch((error: unknown) => {
      const message = options.classifyAdmissionError(error);
      if (message === undefined) throw error;
      return { kind: "invalid", message };
    });
  return { ...monitor, receive };
}

/** A class of error for events that can never be handled. With `withReason`, its first argument is a code. */
export function createChannelIngressError(
  name: string,
  options?: { withReason?: boolean },
): new (
  ...args: never[]
) => Error {
  return class extends Error {
    override readonly name = name;
    readonly reason?: string;

    constructor(...args: unknown[]) {
      const [message, errorOptions] = options?.withReason ? args.slice(1) : args;
      super(String(message), errorOptions as ErrorOptions | undefined);
      if (options?.withReason) this.reason = String(args[0]);
    }
  };
}
