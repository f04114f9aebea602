import * as v from "valibot";
import { optionalText } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { describeViolation, findViolation, type JsonSchema } from "../core/json-schema.ts";
import type { Awaitable, Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";

const ACTION_TIMEOUT_MS = 5 * 60_000;

const Request = v.object({
  pluginId: v.string(),
  actionId: v.string(),
  sessionKey: optionalText,
  agentId: optionalText,
  payload: v.optional(v.unknown()),
});

export type SessionActionRequest = v.InferOutput<typeof Request>;

/** Something that a client can ask one plugin to do to a session. */
export interface SessionAction {
  id: string;
  /** What its payload must fit. */
  schema?: JsonSchema;
  run(request: SessionActionRequest): Awaitable<Fields | undefined>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    sessionAction: SessionAction;
  }
}

export async function runSessionAction(host: Host, params: Fields): Promise<Fields> {
  const request = parseInput(Request, params, "The request");
  const { pluginId, actionId, payload } = request;
  const entry = host.registry
    .list("sessionAction")
    .find(({ item, scope }) => scope.id === pluginId && item.id === actionId);
  if (!entry) throw new Problem("NOT_FOUND", `Plugin "${pluginId}" has no session action "${actionId}".`);
  const violation = entry.item.schema && findViolation(entry.item.schema, payload ?? null);
  if (violation) throw new Problem("BAD_INPUT", describeViolation(violation, "The payload"));
  return {
    ok: true,
    ...(await entry.scope.call(`action "${actionId}"`, ACTION_TIMEOUT_MS, () => entry.item.run(request))),
  };
}
