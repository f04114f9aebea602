import { Problem, runProgram } from "openclaw/plugin-sdk/plugin-kit";
import { bindScript, bindWords } from "../language/shell.ts";
import { type Context, tooMuchOutput } from "./context.ts";

const ERROR_TAIL_LENGTH = 2000;

/** Resolves to what the program printed, and rejects unless it succeeded. */
export async function runArgv([program = "", ...args]: string[], input: string, context: Context): Promise<string> {
  const { cwd, signal, maxStdoutBytes: maxOutputBytes } = context;
  const options = { cwd, input, signal, maxOutputBytes, timeoutMs: Number.POSITIVE_INFINITY, hasRealPipes: true };
  const result = await context.bridge.lend(context, (env) => runProgram(program, args, { ...options, env }));
  signal.throwIfAborted();
  if (result.stopped) throw tooMuchOutput("Its output", maxOutputBytes);
  if (result.code === 0) return result.stdout;
  const ending = result.signal ? `was ended by ${result.signal}` : `exited with code ${result.code}`;
  const said = (result.stderr.trim() || result.stdout.trim()).slice(-ERROR_TAIL_LENGTH);
  throw new Problem("UPSTREAM_FAILED", `It ${ending}${said ? `: ${said}` : "."}`);
}

/** Runs a program by its words as they were written, with their references. */
export function runWords(words: string[], input: string, context: Context): Promise<string> {
  const { argv, env } = bindWords(words, context.values);
  return runArgv(argv, input, { ...context, env: { ...context.env, ...env } });
}

export function runScript(source: string, input: string, context: Context): Promise<string> {
  const { script, env } = bindScript(source, context.values);
  const shell = context.env.LOBSTER_SHELL || "/bin/sh";
  return runArgv([shell, "-c", script], input, { ...context, env: { ...context.env, ...env } });
}
