import type { IncomingMessage, ServerResponse } from "node:http";
import * as v from "valibot";
import { operatorCaller } from "../agent/agents.ts";
import { type ErrorCode, isProblem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { type Fields, isRecord } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { OfferedTool } from "../tools/catalog.ts";
import { callTool, type ToolRequest } from "../tools/dispatch.ts";
import { isListed } from "../tools/policy.ts";
import { departureOf, HttpError, parseJson, readBody, requireMethod, sendJson } from "./http.ts";
import { gatewaySettings } from "./settings.ts";

const BODY_LIMIT_BYTES = 2 * 1024 * 1024;

/** A leaked token should not be a shell, so these need a place in `gateway.tools.allow`. */
const NOT_REMOTE = ["exec", "sessions_spawn", "sessions_send"];

const Invocation = v.object({
  tool: v.pipe(v.string(), v.nonEmpty()),
  args: v.nullish(v.custom<Fields>(isRecord, "must be an object"), () => ({})),
  action: v.optional(v.string()),
  sessionKey: v.optional(v.string()),
  agentId: v.optional(v.string()),
});

const ANSWERS: Partial<Record<ErrorCode, [status: number, type: string]>> = {
  NOT_FOUND: [404, "not_found"],
  REFUSED: [403, "tool_call_blocked"],
  BAD_INPUT: [400, "tool_error"],
};

/** The call that a client of the gateway asks for, over HTTP or the WebSocket. */
export function toolRequestOf({ config }: Host, body: unknown, signal: AbortSignal): ToolRequest {
  const { tool: name, args: params, action, sessionKey, agentId } = parseInput(Invocation, body, "The request");
  const { allow, deny } = gatewaySettings(config.current).tools;
  const whyHidden = (tool: OfferedTool): string | undefined => {
    if (isListed(deny, tool)) return "gateway.tools.deny names it";
    const isKeptLocal = tool.scope.isCore && NOT_REMOTE.includes(tool.name) && !isListed(allow, tool);
    return isKeptLocal ? "to call it from outside a turn, add it to gateway.tools.allow" : undefined;
  };
  return { name, params, action, signal, whyHidden, caller: operatorCaller(config.current, sessionKey, agentId) };
}

export async function invokeTool(host: Host, request: IncomingMessage, response: ServerResponse): Promise<void> {
  requireMethod(request, response, "POST");
  const body = parseJson(await readBody(request, BODY_LIMIT_BYTES));
  let toolRequest: ToolRequest | undefined;
  try {
    toolRequest = toolRequestOf(host, body, departureOf(request.socket));
    sendJson(response, 200, { ok: true, result: await callTool(host, toolRequest) });
  } catch (error) {
    if (!isProblem(error)) throw error;
    if (!toolRequest) throw new HttpError(400, error.message);
    const [status, type] = ANSWERS[error.code] ?? [500, "tool_error"];
    sendJson(response, status, { ok: false, error: { type, message: host.log.redact(error.message) } });
  }
}
