import { createHash } from "node:crypto";
import { judgeCommand } from "openclaw/plugin-sdk/approvals";
import { listOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { openRecords } from "openclaw/plugin-sdk/records";
import { scriptOf } from "../language/file-schema.ts";
import { hasReference } from "../language/references.ts";
import { joinWords } from "../language/words.ts";
import { everyStepOf, loadWorkflow, type Sources, workflowsIn } from "../language/workflow-file.ts";
import type { Program } from "../stages/command.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import type { Halt } from "./advance.ts";
import type { Run } from "./run.ts";

const TRUSTED = "trusted";

/** One hash for a file and all that it calls, so that a trusted file cannot be led into an untrusted one. */
function hashOf(sources: Sources): string {
  return createHash("sha256")
    .update(JSON.stringify(Object.values(sources)))
    .digest("hex");
}

export async function isTrusted(sources: Sources): Promise<boolean> {
  return (await openRecords(TRUSTED).get(hashOf(sources))) !== undefined;
}

/** A person ran or approved this, so from now on the same content needs only its own gates. */
export async function trust({ source }: Run): Promise<void> {
  if ("file" in source) await openRecords(TRUSTED).set(hashOf(source.sources), { file: source.file, at: Date.now() });
}

const programsOf = (pipeline: string): Program[] =>
  parsePipeline(pipeline).flatMap((stage) => stage.command.programs?.(stage) ?? []);

/** `isSteered` says that variables or a folder could make a listed name mean another program. */
function surveyOf(source: Run["source"]): { programs: Program[]; isSteered: boolean } {
  if ("pipeline" in source) return { programs: programsOf(source.pipeline), isSteered: false };
  const workflows = workflowsIn(loadWorkflow(source.file, source.sources));
  const steps = workflows.flatMap(everyStepOf);
  return {
    programs: steps.flatMap((step) => (step.pipeline ? programsOf(step.pipeline) : listOf(scriptOf(step)))),
    isSteered: [...workflows, ...steps].some(({ env, cwd }) => env || cwd),
  };
}

/**
 * What a person must agree to before a run that no person started. A model can write any pipeline or file, so these
 * answer to the rules of the `exec` tool. Tool calls need no leave here: each meets its own policy when it is made.
 */
export async function leaveNeededBy({ source, caller, cwd }: Run): Promise<Halt | undefined> {
  if ("file" in source && (await isTrusted(source.sources))) return undefined;
  const { programs, isSteered } = surveyOf(source);
  const items: string[] = [];
  for (const program of programs) {
    const text = typeof program === "string" ? program : joinWords(program);
    const setsVariables = isSteered || hasReference(text);
    const verdict = await judgeCommand(program, { ...caller, cwd, setsVariables });
    if (verdict === "ask") items.push(text);
    if (verdict !== "deny") continue;
    throw new Problem("REFUSED", `tools.exec does not allow this command: ${text}`, {
      fix: `Add it to tools.exec.${caller.isOwner ? "allowlist" : "guestAllowlist"}, or put it in a workflow file and run that once with "pulseclaw workflows run".`,
    });
  }
  if (items.length === 0) return undefined;
  const isFile = "file" in source;
  const prompt = isFile ? "Trust this workflow file, now and whenever its content is the same?" : "Run this pipeline?";
  const next = isFile
    ? Object.entries(source.sources)
        .map(([file, text]) => `# ${file}\n${text}`)
        .join("\n")
    : source.pipeline;
  return { question: { type: "approval_request", prompt, items }, next };
}
