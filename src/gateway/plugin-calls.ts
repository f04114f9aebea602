import { untilAborted } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import { type Fields, randomId } from "../core/values.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { callMethod } from "./call-method.ts";

export async function broadcast({ host }: Asker, event: string, payload: unknown): Promise<void> {
  host.activity.emit("broadcast", event, payload);
}

/** Calls a method of the WebSocket RPC as the operator, with no socket. Events for the caller alone are dropped. */
export async function request(
  { host, scope }: Asker,
  name: string,
  params: Fields = {},
  timeoutMs?: number,
): Promise<unknown> {
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : new AbortController().signal;
  const call = { id: randomId(), client: { id: `plugin:${scope.id}`, mode: "backend" }, emit() {}, signal };
  try {
    return await untilAborted(callMethod(host, name, params, call), signal);
  } catch (error) {
    throw signal.aborted ? new Problem("TIMED_OUT", `The method ${name} took more than ${timeoutMs} ms.`) : error;
  }
}
