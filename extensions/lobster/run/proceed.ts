import { storeApproval } from "openclaw/plugin-sdk/approvals";
import { commandEnvironment, holdingFiles, redactOutput } from "openclaw/plugin-sdk/host-calls";
import { type JsonSchema, randomId } from "openclaw/plugin-sdk/plugin-kit";
import { openRecords, type PluginRecords } from "openclaw/plugin-sdk/records";
import { asText } from "../language/references.ts";
import { PREVIEW_LENGTH } from "../stages/gates.ts";
import { advance, type Halt } from "./advance.ts";
import { Bridge } from "./bridge.ts";
import { type Context, tooMuchOutput, within } from "./context.ts";
import { type Envelope, failure, success } from "./envelope.ts";
import { KEPT_MS, remember } from "./history.ts";
import { seekLeave } from "./leave.ts";
import type { Answer, Run } from "./run.ts";
import { codePlacesOf, isCodeIn, readScripts } from "./scripts.ts";
import { sizeOf } from "./stages.ts";

/** Runs that wait for input, by token. Those that wait for approval are kept with their approval. */
export const runsAwaitingInput = (): PluginRecords<{ run: Run; schema: JsonSchema }> => openRecords("input");

/** Takes a run as far as it can go now, and records how that went. */
export async function proceed(run: Run, signal: AbortSignal | undefined, answer?: Answer): Promise<Envelope> {
  await remember(run);
  return conclude(run, await goOn(run, signal ?? new AbortController().signal, answer).catch(failure));
}

export async function conclude(run: Run, outcome: Envelope): Promise<Envelope> {
  const envelope = { ...(await redactOutput(outcome)), runId: run.id, steps: run.steps };
  await remember(run, envelope);
  return envelope;
}

/** No file tool changes a run's scripts between the look at them and its last step. */
async function goOn(run: Run, signal: AbortSignal, answer?: Answer): Promise<Envelope> {
  const places = await codePlacesOf(run);
  return holdingFiles(
    (file) => isCodeIn(places, file),
    async () => {
      const leave = await seekLeave(run, places);
      return leave ? haltAt(leave, { ...run, awaitsLeave: { answer } }) : runWithLeave(run, signal, answer);
    },
  );
}

async function runWithLeave(run: Run, signal: AbortSignal, answer?: Answer): Promise<Envelope> {
  const { caller, cwd, args, maxStdoutBytes } = run;
  // What a model wrote gets no more secrets than the exec tool would, until a person has trusted it.
  const withSecrets = caller.origin === "operator" || run.isTrusted;
  const env = commandEnvironment(caller.agentId, { withSecrets });
  const bridge = new Bridge();
  const context: Context = { caller, cwd, env, values: { args, results: new Map() }, maxStdoutBytes, signal, bridge };
  const reached = await within(run.timeoutMs, "timeoutMs", context, (timed) => advance(run, timed, answer)).finally(
    () => bridge.close(),
  );
  if ("question" in reached) {
    // Its own steps may have written scripts.
    run.scripts = await readScripts(await codePlacesOf(run));
    return haltAt({ ...reached, question: await redactOutput(reached.question) }, run);
  }
  if (sizeOf(reached.output) > maxStdoutBytes) throw tooMuchOutput("The result", maxStdoutBytes);
  return success("ok", reached.output);
}

async function haltAt({ question, next }: Halt, run: Run): Promise<Envelope> {
  if (question.type === "input_request") {
    const resumeToken = randomId();
    await runsAwaitingInput().set(resumeToken, { run, schema: question.responseSchema }, KEPT_MS);
    return { ...success("ok"), status: "needs_input", requiresInput: { ...question, resumeToken } };
  }
  const { approvers, ...request } = question;
  const { id } = await storeApproval({
    title: `${run.name}: ${question.prompt}`,
    description: describe(run, next, run.awaitsLeave ? undefined : previewOf(question)),
    caller: run.caller,
    approvers,
    payload: run,
    ttlMs: KEPT_MS,
  });
  return {
    ...success("ok"),
    status: "needs_approval",
    requiresApproval: { ...request, resumeToken: id, approvalId: id },
  };
}

/** The person must be able to tell when there is more input than they see. */
function previewOf({ preview, items }: { preview?: string; items: unknown[] }): string {
  const text = preview ?? items.map(asText).join("\n");
  const shown = text.length < PREVIEW_LENGTH ? text : `${text.slice(0, PREVIEW_LENGTH)}… (shortened)`;
  return items.length > 1 ? `${shown}\n(${items.length} items in all)` : shown;
}

/** All that a person needs to judge the request. What would run is never shortened. */
function describe({ cwd, args }: Run, next: string, input?: string): string {
  return [
    next && `Runs in ${cwd}:\n${next.trimEnd()}`,
    Object.keys(args).length > 0 && `Arguments: ${JSON.stringify(args)}`,
    input && `Input:\n${input}`,
  ]
    .filter(Boolean)
    .join("\n");
}
