import { messageOf, Problem } from "../../core/errors.ts";
import { fromRuntime } from "../runtime-members.ts";

export const runCommandWithTimeout = fromRuntime("system", "runCommandWithTimeout");

/** Runs a program. Every failure, even to start it, is in the result. */
export async function runPluginCommandWithTimeout(command: {
  argv: string[];
  timeoutMs: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}): Promise<{ code: number; stdout: string; stderr: string }> {
  try {
    const { code, stdout, stderr, killed } = await runCommandWithTimeout(command.argv, command);
    return { code: code ?? 1, stdout, stderr: stderr || (killed ? `It timed out after ${command.timeoutMs} ms.` : "") };
  } catch (error) {
    return { code: 1, stdout: "", stderr: messageOf(error) };
  }
}

const mediaProgram =
  (name: string) =>
  async (args: string[], { timeoutMs = 45_000 }: { timeoutMs?: number } = {}): Promise<string> => {
    const { code, stdout, stderr } = await runPluginCommandWithTimeout({ argv: [name, ...args], timeoutMs });
    if (code !== 0) throw new Problem("UPSTREAM_FAILED", `${name} failed: ${stderr.trim()}`);
    return stdout;
  };

export const runFfmpeg = mediaProgram("ffmpeg");
export const runFfprobe = mediaProgram("ffprobe");
export const MEDIA_FFMPEG_MAX_AUDIO_DURATION_SECS = 1200;
