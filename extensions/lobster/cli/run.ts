import { createInterface } from "node:readline/promises";
import { listApprovals } from "openclaw/plugin-sdk/approvals";
import { operatorCaller } from "openclaw/plugin-sdk/host-calls";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { type Envelope, failure } from "../run/envelope.ts";
import { planOf } from "../run/plan.ts";
import { proceed } from "../run/proceed.ts";
import { resumeRun } from "../run/resume.ts";
import { prepareRun, type RunRequest } from "../run/start.ts";
import { note, type OutputOptions, planTable, print, printJson, printOutcome, stepsTable } from "./print.ts";

/** So that `workflows run a && b` does not take a halted or cancelled run for a finished one. */
const UNFINISHED_EXIT_CODE = 2;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

type RunOptions = OutputOptions & Omit<RunRequest, "pipeline"> & { agent?: string; dryRun?: boolean };
type ResumeOptions = OutputOptions & { approve?: boolean; cancel?: boolean; responseJson?: string };

export async function run(pipeline: string, options: RunOptions): Promise<void> {
  const prepare = () => prepareRun({ ...options, pipeline }, operatorCaller(options.agent), process.cwd());
  if (!options.dryRun) return follow((signal) => proceed(prepare(), signal), options);
  const { source, args } = prepare();
  if (options.json) return printJson({ args, steps: planOf(source) });
  print(planTable(planOf(source)));
  if (Object.keys(args).length > 0) print(`Arguments: ${JSON.stringify(args)}`);
}

export async function resume(token: string, options: ResumeOptions): Promise<void> {
  const { approve, cancel, responseJson } = options;
  if ([approve, cancel, responseJson].filter((given) => given !== undefined).length !== 1) {
    throw new Problem("BAD_INPUT", "Give one of --approve, --cancel and --response-json.");
  }
  const request = { token, responseJson, approve: cancel ? false : approve };
  await follow((signal) => resumeRun(request, operatorCaller(), signal), options);
}

/** Sees a run through, asking at its gates when a person is at the terminal. */
async function follow(begin: (signal: AbortSignal) => Promise<Envelope>, { json }: OutputOptions): Promise<void> {
  let envelope = await interruptible(begin);
  while (envelope.ok && envelope.requiresApproval && !json && process.stdin.isTTY && process.stderr.isTTY) {
    const { resumeToken: token, prompt } = envelope.requiresApproval;
    const approve = await confirm(token, prompt);
    envelope = await interruptible((signal) => resumeRun({ token, approve }, operatorCaller(), signal));
  }
  if (json) {
    printJson(envelope);
  } else {
    if (envelope.steps?.length) note(`${stepsTable(envelope.steps)}\nRun ${envelope.runId}`);
    if (envelope.ok && envelope.requiresApproval) await showRequest(envelope.requiresApproval.resumeToken);
    printOutcome(envelope);
  }
  if (!envelope.ok) process.exitCode = 1;
  else if (envelope.status !== "ok") process.exitCode = UNFINISHED_EXIT_CODE;
}

/** A run's programs are in process groups of their own, which Ctrl-C does not reach. */
async function interruptible(work: (signal: AbortSignal) => Promise<Envelope>): Promise<Envelope> {
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort(new Problem("CANCELLED", "It was interrupted."));
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(interrupted.signal);
  } catch (error) {
    return failure(error);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

/** Shows what a person is asked to allow. */
async function showRequest(token: string): Promise<void> {
  const request = (await listApprovals()).find(({ id }) => id === token);
  if (request?.description) note(request.description);
}

async function confirm(token: string, prompt: string): Promise<boolean> {
  await showRequest(token);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(`${prompt} [y/N] `).catch(() => ""), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
