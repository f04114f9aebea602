import type { IncomingMessage, ServerResponse } from "node:http";
import type { Awaitable, Fields } from "../core/values.ts";

export interface Route {
  path: string;
  match: "exact" | "prefix";
  /** With `plugin`, the gateway's token is not asked for, and the handler checks callers itself. */
  auth: "gateway" | "plugin";
  /** Answering `false` passes the request on to the next route that matches. */
  handle(request: IncomingMessage, response: ServerResponse): Awaitable<boolean | void>;
}

export interface MethodCall {
  id: string;
  /** What the client said of itself when it connected. */
  client: Fields;
  /** Sends an event to this client alone. */
  emit(event: string, payload: unknown): void;
  /** Aborted when the client disconnects. */
  signal: AbortSignal;
}

/** A method of the WebSocket RPC. Every caller holds the gateway's token, and so is the operator. */
export interface Method {
  name: string;
  timeoutMs?: number;
  handle(params: Fields, call: MethodCall): Awaitable<unknown>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    route: Route;
    method: Method;
  }
}
