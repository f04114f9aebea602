import * as v from "valibot";
import { parseInput } from "../core/input.ts";
import type { Awaitable, Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { MethodCall } from "./endpoints.ts";

export type Handler<Answer = unknown> = (host: Host, params: Fields, call: MethodCall) => Awaitable<Answer>;

/** A method's work, behind a check of its parameters. */
export function method<Entries extends v.ObjectEntries, Answer>(
  entries: Entries,
  handle: (
    host: Host,
    params: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>,
    call: MethodCall,
  ) => Awaitable<Answer>,
): Handler<Answer> {
  return (host, params, call) => handle(host, parseInput(v.strictObject(entries), params, "The request"), call);
}
