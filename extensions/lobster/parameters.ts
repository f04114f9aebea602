import type { Limits } from "./run/run.ts";

export const DEFAULT_LIMITS: Limits = { timeoutMs: 20_000, maxStdoutBytes: 512_000 };
export const HIGHEST_LIMITS: Limits = { timeoutMs: 24 * 60 * 60_000, maxStdoutBytes: 64 * 1024 * 1024 };

export interface LobsterParams extends Partial<Limits> {
  action: "run" | "resume";
  pipeline?: string;
  argsJson?: string;
  cwd?: string;
  token?: string;
  approvalId?: string;
  approve?: boolean;
  responseJson?: string;
}

export const DESCRIPTION =
  "Runs many steps in one call: a pipeline of programs joined by JSON, or a .lobster workflow file. " +
  "A stage is a program, or one of: exec [--json] [--stdin json] --shell 'SCRIPT'; where FIELD=VALUE; pick A,B; " +
  "head --n N; sort --key K; dedupe; groupBy --key K; map; template --text '{{FIELD}}'; approve --prompt TEXT; " +
  "openclaw.invoke --tool NAME --args-json JSON [--each]. " +
  "On needs_approval, tell the user what is waiting. Only they can approve, and the run then goes on by itself.";

const limit = (name: keyof Limits, description: string): object => ({
  type: "integer",
  minimum: 1,
  maximum: HIGHEST_LIMITS[name],
  description: `${description} Default ${DEFAULT_LIMITS[name]}.`,
});

export const PARAMETERS = {
  type: "object",
  properties: {
    action: { type: "string", enum: ["run", "resume"] },
    pipeline: { type: "string", description: "For run: stages joined by |, or the path of a workflow file." },
    argsJson: { type: "string", description: "For run: the workflow's arguments, as a JSON object." },
    cwd: { type: "string", description: "For run: a folder inside the workspace." },
    token: { type: "string", description: "For resume: the halted run's resumeToken." },
    approvalId: { type: "string", description: "Another name for token." },
    approve: { type: "boolean", description: "For resume: false cancels the run. Only a person may send true." },
    responseJson: { type: "string", description: "For resume after needs_input: the user's answer, as JSON." },
    timeoutMs: limit("timeoutMs", "Ends the run after this long."),
    maxStdoutBytes: limit("maxStdoutBytes", "Ends the run when a program prints more."),
  },
  required: ["action"],
  additionalProperties: false,
};
