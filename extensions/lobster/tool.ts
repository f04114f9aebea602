import { mkdirSync } from "node:fs";
import { type Caller, Problem, type ToolResult } from "openclaw/plugin-sdk/plugin-kit";
import { asText } from "./language/references.ts";
import { DEFAULT_LIMITS, type LobsterParams } from "./parameters.ts";
import { type Envelope, failure } from "./run/envelope.ts";
import { proceed } from "./run/proceed.ts";
import { resumeAnswered, resumeRun } from "./run/resume.ts";
import { prepareRun } from "./run/start.ts";

const CHAT_OUTPUT_LENGTH = 3000;

async function act(
  params: LobsterParams,
  caller: Caller,
  workspaceDir: string,
  signal?: AbortSignal,
): Promise<Envelope> {
  if (caller.origin === "workflow") {
    throw new Problem("REFUSED", "A workflow cannot call the lobster tool", { fix: 'Use a step with "workflow".' });
  }
  const { action, pipeline, token = params.approvalId } = params;
  if (action === "resume") {
    if (!token) throw new Problem("BAD_INPUT", 'To resume a run, give its "token".');
    return resumeRun({ ...params, token }, caller, signal);
  }
  if (!pipeline?.trim()) throw new Problem("BAD_INPUT", 'To start a run, give a "pipeline" or a workflow file as one.');
  mkdirSync(workspaceDir, { recursive: true });
  return proceed(prepareRun({ ...DEFAULT_LIMITS, ...params, pipeline }, caller, workspaceDir), signal);
}

export async function callLobster(...call: Parameters<typeof act>): Promise<ToolResult> {
  const details = await act(...call).catch(failure);
  // The time of each step is for people. The model would only pay for reading it.
  const text = JSON.stringify({ ...details, steps: undefined });
  return { content: [{ type: "text", text }], details, ...(details.ok ? {} : { isError: true }) };
}

/** Goes on with a run that was answered in a chat or on the command line, and says how it went. */
export async function continueAnswered(approvalId: string): Promise<string | undefined> {
  const envelope = await resumeAnswered(approvalId);
  if (!envelope) return undefined;
  const subject = `Workflow run ${envelope.runId}`;
  if (!envelope.ok) return `${subject} failed. ${envelope.error.message}`;
  if (envelope.status === "cancelled") return `${subject} was cancelled.`;
  // A further approval announces itself.
  if (envelope.requiresApproval) return undefined;
  const { requiresInput } = envelope;
  if (requiresInput) return `${subject} needs input (token ${requiresInput.resumeToken}): ${requiresInput.prompt}`;
  const output = envelope.output.map(asText).join("\n").trim();
  const rest = output.length > CHAT_OUTPUT_LENGTH ? `…\nSee the rest: pulseclaw workflows show ${envelope.runId}` : "";
  return `${subject} finished.\n${output.slice(0, CHAT_OUTPUT_LENGTH)}${rest}`.trim();
}
