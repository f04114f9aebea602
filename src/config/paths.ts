import { homedir } from "node:os";
import path from "node:path";

export interface Paths {
  stateDir: string;
  configFile: string;
}

/** Makes a path from the config or the command line absolute: `~` is the home folder, and the rest start at `base`. */
export function resolveUserPath(input: string, base: string = process.cwd()): string {
  return path.resolve(base, input.trim().replace(/^~(?=$|[\\/])/, homedir));
}

/** The state folder is our own by default, so that an OpenClaw on the same machine is never touched. */
export function resolvePaths(env: NodeJS.ProcessEnv = process.env): Paths {
  const stateDir = resolveUserPath(env.OPENCLAW_STATE_DIR || "~/.pulseclaw");
  return { stateDir, configFile: resolveUserPath(env.OPENCLAW_CONFIG_PATH || path.join(stateDir, "openclaw.json")) };
}
