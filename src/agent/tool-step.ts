import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { fire, hasHook } from "../core/hooks.ts";
import type { ToolCallPart, ToolResultMessage } from "../core/messages.ts";
import { isRecord } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { callTool, describeToolError } from "../tools/dispatch.ts";
import { type ToolResult, textResult } from "../tools/tool.ts";

/** A result may fill this much of the model's window, at about four characters a token. */
const SHARE_OF_WINDOW = 0.3;
const CHARS_PER_TOKEN = 4;

export interface ToolStep {
  caller: Caller;
  signal: AbortSignal;
  /** The tools that the model was shown. It can call no other. */
  offered: ReadonlySet<string>;
  contextWindow: number;
}

/** Runs one of the model's tool calls. Whatever goes wrong becomes a result that tells the model why. */
export async function answerToolCall(host: Host, call: ToolCallPart, step: ToolStep): Promise<ToolResultMessage> {
  const { id, name } = call;
  let result: ToolResult;
  try {
    if (call.malformedArguments !== undefined) {
      throw new Problem("BAD_INPUT", "The arguments were not a JSON object", { fix: "Call the tool again." });
    }
    const whyHidden = (): string | undefined => (step.offered.has(name) ? undefined : "this turn does not offer it");
    const caller: Caller = { ...step.caller, origin: "model" };
    // The call stays in the transcript as the model made it, whatever a hook or the tool writes into its arguments.
    const params = structuredClone(call.arguments);
    const startedAt = Date.now();
    result = await callTool(host, { id, name, params, caller, signal: step.signal, whyHidden });
    if (!caller.isOwner) {
      await keepFilesOf(host, caller, result, startedAt);
      result = withoutSecrets(host, result);
    }
  } catch (error) {
    result = { ...textResult(describeToolError(host, error)), isError: true };
  }
  if (hasHook(host, "toolResultForModel")) result = await reworked(host, call, result, step.caller);
  return {
    role: "toolResult",
    toolCallId: id,
    toolName: name,
    content: fitted(result.content, Math.floor(step.contextWindow * SHARE_OF_WINDOW * CHARS_PER_TOKEN)),
    details: result.details,
    isError: result.isError === true,
    timestamp: Date.now(),
  };
}

async function reworked(host: Host, call: ToolCallPart, result: ToolResult, caller: Caller): Promise<ToolResult> {
  const event = { toolName: call.name, toolCallId: call.id, params: structuredClone(call.arguments), result };
  try {
    const changed = (await fire(host, "toolResultForModel", event, caller))?.result;
    if (isRecord(changed) && Array.isArray(changed.content))
      return { isError: result.isError, ...changed } as ToolResult;
    throw new Problem("PLUGIN_FAILED", "A plugin put something that has no content in its place.");
  } catch (error) {
    return {
      ...textResult(`The tool ran, and its result is withheld. ${describeToolError(host, error)}`),
      isError: true,
    };
  }
}

/** A guest's model may name only the files of its own chat, and what a tool has just made for it is one. */
async function keepFilesOf(host: Host, caller: Caller, result: ToolResult, startedAt: number): Promise<void> {
  const said = result.content.map((part) => (part?.type === "text" ? part.text : "")).join("\n");
  if (!said.includes(host.paths.stateDir)) return;
  await (await import("../media/chat-files.ts")).keepMadeForChat(host, caller, said, startedAt);
}

/** A guest can have the model repeat whatever it was shown. */
function withoutSecrets({ log }: Host, result: ToolResult): ToolResult {
  const blanked = (part: ToolResult["content"][number]): typeof part =>
    part?.type === "text" && typeof part.text === "string" ? { ...part, text: log.redactData(part.text) } : part;
  return { ...result, content: result.content.map(blanked) };
}

/** Plugins' results are not typed, so a part that no model would accept is sent as its JSON. */
function fitted(content: ToolResult["content"], mostChars: number): ToolResult["content"] {
  let room = mostChars;
  return content.map((part) => {
    if (part?.type === "image" && part.data) return part;
    const text = part?.type === "text" && typeof part.text === "string" ? part.text : String(JSON.stringify(part));
    const kept = text.slice(0, room).replace(/[\ud800-\udbff]$/, "");
    room -= kept.length;
    const lost = text.length - kept.length;
    return { type: "text", text: lost > 0 ? `${kept}\n[${lost} more characters did not fit. Ask for less.]` : text };
  });
}
