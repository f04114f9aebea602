import type { Caller } from "../core/caller.ts";
import { untilAborted, waitAtMost } from "../core/deadline.ts";
import { detailsOf, isProblem, messageOf, Problem } from "../core/errors.ts";
import type { ApprovalDemand } from "../core/hook-events.ts";
import { fire, hasHook } from "../core/hooks.ts";
import { describeViolation, findViolation } from "../core/json-schema.ts";
import { type Fields, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { findTool, type OfferedTool } from "./catalog.ts";
import { coerced } from "./coerce.ts";
import { toolTimeoutSeconds } from "./settings.ts";
import type { ToolCall, ToolResult } from "./tool.ts";

export interface ToolRequest {
  name: string;
  params: Fields;
  caller: Caller;
  /** Joins `params` if the tool has a parameter of that name. */
  action?: string;
  id?: string;
  signal?: AbortSignal;
  onUpdate?: ToolCall["onUpdate"];
  /** One more rule of policy, for the surface that the call came through. It answers why the tool is not offered. */
  whyHidden?(tool: OfferedTool): string | undefined;
}

/** A tool threw. The message is safe to show to anyone, and `cause` is what it threw. */
export class ToolFailure extends Problem {
  constructor({ name, scope }: OfferedTool, cause: unknown) {
    super("PLUGIN_FAILED", `${scope.title} failed in its tool "${name}"`, { fix: "The log has the cause.", cause });
  }
}

const LONGEST_SWAP_MS = 20_000;
const ID_PREFIX = `call_${Date.now().toString(36)}${process.pid.toString(36)}_`;
let callCount = 0;

/**
 * The one way to run a tool: policy, validation, guards, approval, the call with its deadline, then observers.
 * It rejects with `NOT_FOUND`, `BAD_INPUT`, `REFUSED`, `TIMED_OUT`, a `ToolFailure`, or a problem of the tool's own.
 */
export async function callTool(host: Host, request: ToolRequest): Promise<ToolResult> {
  const { name, caller, id = ID_PREFIX + ++callCount } = request;
  const offered = await findSettledTool(host, caller, name);
  const whyNot = typeof offered === "string" ? offered : request.whyHidden?.(offered);
  if (whyNot || typeof offered === "string") {
    throw new Problem("NOT_FOUND", `The tool "${name}" is not available: ${whyNot}.`);
  }

  const endStep = host.activity.begin(caller, "tool", name, offered.scope.id);
  const { signal, onUpdate } = request;
  const controller = new AbortController();
  const call: ToolCall = {
    id,
    caller,
    onUpdate,
    // Node makes the signal when it is first read, and most tools never ask.
    get signal() {
      return controller.signal;
    },
  };
  const perform = async (): Promise<ToolResult> => {
    const params = await admit(host, offered, await argumentsOf(offered, request), call);
    signal?.throwIfAborted();
    return await run(host, offered, params, call);
  };
  signal?.throwIfAborted();
  try {
    const result = await (signal ? untilAborted(perform(), signal) : perform());
    endStep?.(result.isError ? "failed" : "ok");
    return result;
  } catch (error) {
    // The signal's listeners are the plugin's code, so they run under its name.
    offered.scope.run(() => controller.abort(error));
    endStep?.(isProblem(error, "REFUSED") ? "blocked" : "failed", messageOf(error));
    throw error;
  }
}

/** While a plugin is being swapped, a call waits for its successor. The limit is for a plugin that calls itself. */
async function findSettledTool(host: Host, caller: Caller, name: string): Promise<OfferedTool | string> {
  const offered = await findTool(host, caller, name);
  const swap = typeof offered !== "string" && readinessOf(host).pendingByPlugin.get(offered.scope.id);
  if (!swap) return offered;
  await waitAtMost(swap, LONGEST_SWAP_MS);
  return findTool(host, caller, name);
}

async function argumentsOf(offered: OfferedTool, { params, action, caller }: ToolRequest): Promise<Fields> {
  const { tool, scope } = offered;
  const takesAction = action !== undefined && valueAt(tool.parameters, ["properties", "action"]) !== undefined;
  const given = takesAction ? { action, ...params } : params;
  const prepared = tool.prepare ? await scope.run(() => tool.prepare?.(given) ?? given) : given;
  return validated(offered, caller.origin === "model" ? (coerced(tool.parameters, prepared) as Fields) : prepared);
}

function validated({ name, tool, scope }: OfferedTool, params: Fields): Fields {
  const violation = findViolation(tool.parameters, params, `The schema of "${name}" in the plugin "${scope.id}"`);
  if (!violation) return params;
  throw new Problem("BAD_INPUT", `Bad arguments for "${name}": ${describeViolation(violation, "the whole")}.`);
}

/** Asks the guards, then a person if anyone wants that. Resolves to the arguments that may run. */
async function admit(host: Host, offered: OfferedTool, given: Fields, call: ToolCall): Promise<Fields> {
  const { tool } = offered;
  let params = given;
  const demands: { demand?: ApprovalDemand; askedBy?: string }[] = [];
  if (hasHook(host, "beforeToolCall")) {
    const event = { toolName: tool.name, params, toolCallId: call.id, runId: call.caller.runId };
    const verdict = await fire(host, "beforeToolCall", event, call.caller);
    if (verdict?.block === true)
      throw new Problem("REFUSED", verdict.blockReason || "A plugin blocked this tool call.");
    if (verdict?.params) params = validated(offered, { ...params, ...verdict.params });
    demands.push({ demand: verdict?.requireApproval, askedBy: verdict?.askedBy });
  }
  const { grant } = call.caller;
  if (grant) (await import("../plugins/isolation/vetting/tools.ts")).vetTool(host, grant, offered, params);
  if (tool.approval) demands.push({ demand: await tool.approval(params, call.caller), askedBy: offered.scope.id });

  for (const { demand, askedBy } of demands) {
    if (!demand) continue;
    const approver = host.registry.list("approver").find(({ scope }) => scope.isCore)?.item;
    const action = { tool: offered.name, params };
    const question = { demand, askedBy, action, caller: call.caller, signal: call.signal };
    const decision = (await approver?.ask(question)) ?? "deny";
    await Promise.resolve(decision)
      .then(demand.onResolution)
      .catch((error: unknown) => host.scope.log.error(`onResolution of "${demand.title}" failed: ${detailsOf(error)}`));
    if (decision !== "allow-once" && decision !== "allow-always") {
      throw new Problem("REFUSED", `"${demand.title}" needs a person's approval, and did not get it (${decision}).`);
    }
  }
  return params;
}

async function run(host: Host, offered: OfferedTool, params: Fields, call: ToolCall): Promise<ToolResult> {
  const { tool, scope, name } = offered;
  const startedAt = performance.now();
  const observe = (outcome: { result: ToolResult } | { error: string }): void => {
    if (!hasHook(host, "afterToolCall")) return;
    const event = { toolName: tool.name, params, toolCallId: call.id, runId: call.caller.runId };
    void fire(host, "afterToolCall", { ...event, ...outcome, durationMs: performance.now() - startedAt }, call.caller);
  };
  try {
    const timeoutMs = tool.timeoutMs ?? toolTimeoutSeconds(host.config.current) * 1000;
    const result = await scope.call(`tool "${name}"`, timeoutMs, () => tool.run(params, call));
    observe({ result });
    return result;
  } catch (error) {
    observe({ error: messageOf(error) });
    if (call.signal.aborted) throw error;
    scope.log[isProblem(error) ? "warn" : "error"](`The tool "${name}" failed: ${detailsOf(error)}`);
    // To the caller, `NOT_FOUND` means that there is no such tool.
    if (isProblem(error, "NOT_FOUND")) throw new Problem("BAD_INPUT", error.message);
    throw isProblem(error) ? error : new ToolFailure(offered, error);
  }
}

/** Why a call failed, for a caller that may see what the tool threw. */
export function describeToolError({ log }: Host, error: unknown): string {
  return log.redact(messageOf(error instanceof ToolFailure ? error.cause : error));
}
