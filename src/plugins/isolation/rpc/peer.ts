import type { Duplex } from "node:stream";
import { messageOf, Problem } from "../../../core/errors.ts";
import { readLines } from "./lines.ts";
import { decode, encode, type References } from "./values.ts";

type Message =
  | [type: "call", callId: number, functionId: number, args: unknown]
  | [type: "return" | "throw", callId: number, value: unknown]
  | [type: "abort", signalId: number, reason: unknown]
  | [type: "dropFunction" | "dropSignal", id: number];

interface PendingCall {
  promise: Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface PeerOptions {
  /** The function that the other side can call without having been sent it. */
  root?(...args: never[]): unknown;
  /** Runs everything that the other side sets off. */
  enter?<T>(action: () => T): T;
  /** Improves an error that is about to be sent. */
  explain?(error: unknown): unknown;
  /** The other side broke the protocol, and cannot be believed any more. */
  onGarbage(why: string): void;
}

const ROOT = 0;
const LARGEST_MESSAGE_MIB = 128;
const LONGEST_LINE = LARGEST_MESSAGE_MIB * 1024 * 1024;

/**
 * One end of a line between two processes. Data is copied; functions, abort signals, promises and async iterables
 * stay where they are and work from afar, until the garbage collector finds that nobody can use them any more.
 */
export class Peer {
  readonly #stream: Duplex;
  readonly #options: PeerOptions;
  readonly #functions = new Map<number, (args: unknown[]) => unknown>();
  readonly #calls = new Map<number, PendingCall>();
  readonly #signalIds = new WeakMap<AbortSignal, number>();
  readonly #controllers = new Map<number, AbortController>();
  readonly #unreachable = new FinalizationRegistry<Message>((message) => this.#send(message));
  #lastId = ROOT;
  #outgoing = "";
  #closedBy?: Error;

  constructor(stream: Duplex, options: PeerOptions) {
    this.#stream = stream;
    this.#options = options;
    const { root } = options;
    if (root) this.#functions.set(ROOT, (args) => root(...(args as never[])));
    const tooLong = (): void => options.onGarbage(`it sent more than ${LARGEST_MESSAGE_MIB} MiB at once`);
    readLines(stream, LONGEST_LINE, (line) => this.#receiveLine(line), tooLong);
    // The owner of the other process learns of its end, and says why with `close`.
    stream.on("error", () => {});
  }

  /** Calls the other side's `root`. */
  call(...args: unknown[]): Promise<unknown> {
    return this.#call(ROOT, args);
  }

  /** Fails every call in flight, and all later ones, with `reason`. */
  close(reason: Error): void {
    if (this.#closedBy) return;
    this.#closedBy = reason;
    for (const call of this.#calls.values()) abandon(call, reason);
    for (const controller of this.#controllers.values()) controller.abort(reason);
    for (const table of [this.#calls, this.#controllers, this.#functions]) table.clear();
    this.#stream.destroy();
  }

  /** Sends now what would go at the end of this tick, for a process that is about to exit. */
  readonly flush = (): void => {
    const text = this.#outgoing;
    this.#outgoing = "";
    if (text && !this.#closedBy) this.#stream.write(text);
  };

  readonly #references: References = {
    sendFunction: (action, holder) => {
      this.#functions.set(++this.#lastId, (args) => Reflect.apply(action, holder, args));
      return this.#lastId;
    },
    receiveFunction: (id) => {
      const remote = (...args: unknown[]): Promise<unknown> => this.#call(id, args);
      this.#unreachable.register(remote, ["dropFunction", id]);
      return remote;
    },
    sendSignal: (signal) => this.#signalIds.get(signal) ?? this.#watch(signal, ++this.#lastId),
    receiveSignal: (id) => {
      const controller = this.#controllers.get(id) ?? new AbortController();
      this.#controllers.set(id, controller);
      return controller.signal;
    },
  };

  #watch(signal: AbortSignal, id: number): number {
    this.#signalIds.set(signal, id);
    this.#unreachable.register(signal, ["dropSignal", id]);
    signal.addEventListener("abort", () => this.#send(["abort", id, encode(signal.reason, this.#references)]));
    return id;
  }

  #call(functionId: number, args: unknown[]): Promise<unknown> {
    const call = {} as PendingCall;
    call.promise = new Promise((resolve, reject) => Object.assign(call, { resolve, reject }));
    if (this.#closedBy) abandon(call, this.#closedBy);
    else {
      const callId = ++this.#lastId;
      try {
        this.#send(["call", callId, functionId, encode(args, this.#references)]);
        this.#calls.set(callId, call);
      } catch (error) {
        call.reject(error);
      }
    }
    return call.promise;
  }

  #send(message: Message): void {
    const line = JSON.stringify(message);
    if (line.length > LONGEST_LINE) {
      throw new Problem("LIMIT_EXCEEDED", `A value of more than ${LARGEST_MESSAGE_MIB} MiB cannot leave its process.`);
    }
    if (!this.#outgoing) process.nextTick(this.flush);
    this.#outgoing += `${line}\n`;
  }

  #receiveLine(line: string): void {
    if (this.#closedBy) return;
    try {
      const receive = (): void => this.#receive(JSON.parse(line));
      if (this.#options.enter) this.#options.enter(receive);
      else receive();
    } catch (error) {
      this.#options.onGarbage(`it sent a malformed message (${messageOf(error)})`);
    }
  }

  #receive(message: Message): void {
    const id = message[1];
    switch (message[0]) {
      case "call":
        void this.#answer(id, message[2], decode(message[3], this.#references) as unknown[]);
        break;
      case "return":
      case "throw":
        this.#calls.get(id)?.[message[0] === "return" ? "resolve" : "reject"](decode(message[2], this.#references));
        this.#calls.delete(id);
        break;
      case "abort":
        this.#controllers.get(id)?.abort(decode(message[2], this.#references));
        this.#controllers.delete(id);
        break;
      case "dropSignal":
        this.#controllers.delete(id);
        break;
      case "dropFunction":
        this.#functions.delete(id);
        break;
      default:
        throw new Error("its type is unknown");
    }
  }

  async #answer(callId: number, functionId: number, args: unknown[]): Promise<void> {
    try {
      const action = this.#functions.get(functionId);
      if (!action) throw new Problem("NOT_FOUND", "The function that was called is gone.");
      this.#send(["return", callId, encode(await action(args), this.#references)]);
    } catch (thrown) {
      const error = this.#options.explain?.(thrown) ?? thrown;
      this.#send(["throw", callId, encode(error instanceof Error ? error : messageOf(error), this.#references)]);
    }
  }
}

/** Callbacks are often called without waiting, and the end of the other process is reported once, elsewhere. */
function abandon({ promise, reject }: PendingCall, reason: Error): void {
  promise.catch(() => {});
  reject(reason);
}
