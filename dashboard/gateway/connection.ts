import type { Fields } from "../../src/core/values.ts";
import { Store } from "../store.ts";
import type { Answers, Events } from "./answers.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** A link that says nothing for this many of the gateway's ticks is dead, as after a laptop's sleep. */
const SILENT_TICKS = 2.5;

/** The gateway's refusal, with its code, such as `CONFLICT`. */
export class Refusal extends Error {
  readonly reason?: string;

  constructor(message: string, reason?: string) {
    super(message);
    this.reason = reason;
  }
}

export const isRefusal = (error: unknown, reason: string): error is Refusal =>
  error instanceof Refusal && error.reason === reason;

type Frame =
  | { type: "event"; event: string; payload: unknown }
  | { type: "res"; id: string; payload: never; error?: { message: string; details?: { reason?: string } } };

/** What the gateway said when the present connection opened, or nothing while there is none. */
export const connection = new Store<Answers["connect"] | undefined>(undefined);

const events = new EventTarget();
const waiting = new Map<string, { resolve(answer: never): void; reject(error: Error): void }>();
let socket: WebSocket | undefined;
let timer: number | undefined;
let lastId = 0;

export function call<Name extends keyof Answers>(method: Name, params: Fields = {}): Promise<Answers[Name]> {
  return new Promise((resolve, reject) => {
    const hello = connection.get();
    if (!hello && method !== "connect") throw new Error("The gateway cannot be reached. Try again when it is back.");
    const id = String(++lastId);
    const frame = JSON.stringify({ type: "req", id, method, params });
    const limit = hello?.policy.maxPayload ?? Number.POSITIVE_INFINITY;
    if (new Blob([frame]).size > limit) throw new Error(`That is more than the limit of ${limit / 2 ** 20} MiB.`);
    waiting.set(id, { resolve, reject });
    socket?.send(frame);
  });
}

export function listen<Name extends keyof Events>(name: Name, hear: (payload: Events[Name]) => void): () => void {
  const listener = (event: Event): void => hear((event as CustomEvent).detail);
  events.addEventListener(name, listener);
  return () => events.removeEventListener(name, listener);
}

function receive(frame: Frame): void {
  if (frame.type === "event") return void events.dispatchEvent(new CustomEvent(frame.event, { detail: frame.payload }));
  const { resolve, reject } = waiting.get(frame.id) ?? {};
  waiting.delete(frame.id);
  if (frame.error) reject?.(new Refusal(frame.error.message, frame.error.details?.reason));
  else resolve?.(frame.payload);
}

export function disconnect(): void {
  clearTimeout(timer);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  for (const { reject } of waiting.values()) reject(new Error("The connection was lost before the gateway answered."));
  waiting.clear();
  connection.set(undefined);
}

/** Connects, and does so again whenever the link drops, until the gateway refuses the pass. */
export function connect(pass: string, onRefused: () => void, retryMs: number = FIRST_RETRY_MS): void {
  disconnect();
  const retry = (): void => {
    const waitMs = connection.get() ? FIRST_RETRY_MS : retryMs;
    disconnect();
    timer = window.setTimeout(() => connect(pass, onRefused, Math.min(waitMs * 2, LONGEST_RETRY_MS)), waitMs);
  };
  const expectTick = (): void => {
    clearTimeout(timer);
    const hello = connection.get();
    if (hello) timer = window.setTimeout(retry, hello.policy.tickIntervalMs * SILENT_TICKS);
  };
  socket = new WebSocket(location.origin.replace(/^http/, "ws"));
  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    expectTick();
    receive(JSON.parse(data));
  };
  socket.onopen = async () => {
    try {
      connection.set(
        await call("connect", {
          minProtocol: 4,
          maxProtocol: 4,
          client: { id: "dashboard" },
          auth: { dashboardPass: pass },
        }),
      );
      await call("dashboard.watch");
    } catch (error) {
      // Any other failure closes the socket, which is then tried again.
      if (isRefusal(error, "UNAUTHORIZED")) onRefused();
    }
  };
}
