import { appendFile, mkdir } from "node:fs/promises";
import path from "node:path";
import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { isInside } from "../../core/files.ts";
import { type Message, textOf } from "../../core/messages.ts";
import type { Host } from "../../host/host.ts";
import { askModel } from "../../models/ask.ts";
import { configWithDefaults } from "../../plugins/bundle-defaults.ts";
import { BYTES_PER_TOKEN, estimateTokens, startOfRecent } from "./budget.ts";
import { budgetOf, type ContextRequest, unsummarised } from "./history.ts";
import { chosenMemory } from "./holder.ts";
import { notesDirOf } from "./notes.ts";
import { compactionSettings } from "./settings.ts";

const SUMMARY_TOKENS = 4096;
const SMALLEST_PIECE_BYTES = 2000;
const LONGEST_TOOL_TEXT = 2000;
const PLAN_TIMEOUT_MS = 10_000;

const SUMMARISE = `You condense a conversation so that its assistant can carry on without the original.
Keep the goals, decisions, promises, open questions, names, numbers, paths and ids. Leave out small talk.
Fold in the summary so far, if there is one. Answer with the summary alone, in the language of the conversation.`;

export interface CompactionRequest extends ContextRequest {
  /** Something is to go even if the history seems to fit. */
  force?: boolean;
  instructions?: string;
}

/** Replaces the older turns with a summary, and says whether there were any. */
export async function summariseOlderTurns(host: Host, request: CompactionRequest): Promise<boolean> {
  const { session, caller, force } = request;
  const stored = await unsummarised(host, session);
  const messages = stored.map(({ message }) => message);
  const { keepRecentTokens } = compactionSettings(configWithDefaults(host), caller.agentId);
  const room = force ? Math.min(budgetOf(host, request), estimateTokens(messages)) : budgetOf(host, request);
  const cut = startOfRecent(messages, Math.min(keepRecentTokens, room / 3));
  const last = stored[cut - 1];
  if (!last) return false;

  const script = Buffer.from(messages.slice(0, cut).map(asScript).join("\n\n"));
  let text = session.settings.summary?.text ?? "";
  let pieceBytes = Math.floor((budgetOf(host, request) * BYTES_PER_TOKEN) / 2);
  for (let at = 0; at < script.length; ) {
    const piece = pieceOf(script, at, pieceBytes);
    try {
      text = await summarise(host, request, text, piece.toString());
    } catch (error) {
      // The model's window is smaller than its catalog says.
      if (!isProblem(error, "LIMIT_EXCEEDED") || piece.length <= SMALLEST_PIECE_BYTES) throw error;
      pieceBytes = Math.floor(piece.length / 2);
      continue;
    }
    await saveToMemory(host, request, piece.toString()).catch((error: unknown) => {
      host.log.logger("memory").warn(`No notes were saved before compacting ${session.key}: ${messageOf(error)}`);
    });
    at += piece.length;
  }
  await host.sessions.configure(session, { summary: { text, through: last.id, timestamp: Date.now() } });
  return true;
}

/** Up to `bytes` of the script, ending on a whole character. */
function pieceOf(script: Buffer, start: number, bytes: number): Buffer {
  let end = start + Math.max(bytes, 4);
  while (((script[end] ?? 0) & 0xc0) === 0x80) end--;
  return script.subarray(start, end);
}

function asScript(message: Message): string {
  if (message.role === "user") return `User: ${textOf(message)}`;
  if (message.role === "toolResult") return `Result of ${message.toolName}: ${shortened(textOf(message))}`;
  const calls = message.content.flatMap((part) =>
    part.type === "toolCall" ? `(calls ${part.name} with ${shortened(JSON.stringify(part.arguments))})` : [],
  );
  return ["Assistant:", textOf(message), ...calls].filter(Boolean).join(" ");
}

const shortened = (text: string): string =>
  text.length > LONGEST_TOOL_TEXT ? `${text.slice(0, LONGEST_TOOL_TEXT)}…` : text;

async function ask(
  host: Host,
  request: ContextRequest,
  systemPrompt: string,
  parts: unknown[],
  model?: string,
): Promise<string> {
  const { caller, signal } = request;
  const own = request.model && `${request.model.provider}/${request.model.id}`;
  const answer = await askModel(host, {
    model: model ?? compactionSettings(host.config.current, caller.agentId).model ?? own,
    caller,
    systemPrompt,
    messages: [{ role: "user", content: parts.filter(Boolean).join("\n\n"), timestamp: Date.now() }],
    maxTokens: Math.min(SUMMARY_TOKENS, Math.ceil(budgetOf(host, request) / 4)),
    signal,
  });
  return textOf(answer).trim();
}

async function summarise(host: Host, request: CompactionRequest, soFar: string, piece: string): Promise<string> {
  const parts = [
    soFar && `<summary>\n${soFar}\n</summary>`,
    `<conversation>\n${piece}\n</conversation>`,
    request.instructions,
  ];
  const summary = await ask(host, request, SUMMARISE, parts);
  if (!summary) throw new Problem("UPSTREAM_FAILED", "The model gave an empty summary.");
  return summary;
}

/** Has the model write down what is worth keeping, as the memory plugin's plan says. */
async function saveToMemory(host: Host, request: ContextRequest, piece: string): Promise<void> {
  const { caller } = request;
  const flush = chosenMemory(host, "memoryFlush");

  if (!flush || !compactionSettings(host.config.current, caller.agentId).memoryFlush.enabled) return;
  const plan = await flush.scope.call("memory flush plan", PLAN_TIMEOUT_MS, () => flush.item.plan());
  if (!plan) return;
  const workspace = notesDirOf(host, caller);
  const file = path.resolve(workspace, plan.relativePath);
  if (!isInside(workspace, file)) {
    throw new Problem("REFUSED", `${flush.scope.title} wants notes in ${plan.relativePath}, outside the workspace.`);
  }
  const how = `You have no tools. Your answer is added to ${plan.relativePath} as it is. With nothing to keep, answer NO_REPLY.`;
  const parts = [`<conversation>\n${piece}\n</conversation>`, plan.prompt];
  const notes = await ask(host, request, `${plan.systemPrompt ?? ""}\n${how}`.trim(), parts, plan.model);
  if (!notes || notes.startsWith("NO_REPLY")) return;
  await mkdir(path.dirname(file), { recursive: true });
  await appendFile(file, `\n${notes}\n`);
}
