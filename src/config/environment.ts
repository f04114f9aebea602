import path from "node:path";
import { parseEnv } from "node:util";
import { type Fields, isRecord, valueAt } from "../core/values.ts";
import { readText } from "./document.ts";
import type { Paths } from "./paths.ts";

export type Environment = Record<string, string | undefined>;

const REFERENCE = /\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g;

/** The variables that we put in `process.env`. They follow the files, while the process's own are never touched. */
let exported: Environment = {};

export const envFileOf = (paths: Paths): string => path.join(paths.stateDir, ".env");

/** Fills in `${NAME}`, and tells `onUse` of each. `$${NAME}` is the text itself, and an unset name stays as written. */
export function interpolate(text: string, env: Environment, onUse?: (name: string) => void): string {
  return text.replaceAll(REFERENCE, (written, isEscaped: string, name: string) => {
    if (isEscaped) return written.slice(1);
    onUse?.(name);
    return env[name] || written;
  });
}

/** The process's own variables, then those of `.env` in the state folder, then the config's `env` section. */
export function environmentFor(paths: Paths, written: Fields): { env: Environment; added: Environment } {
  const env: Environment = { ...process.env };
  for (const name in exported) if (env[name] === exported[name]) delete env[name];
  const added: Environment = {};
  const add = (name: string, value: string | undefined): void => {
    if (!env[name] && value) env[name] = added[name] = value;
  };

  const envFile = readText(envFileOf(paths))?.trimStart();
  for (const [name, value] of Object.entries(envFile ? parseEnv(envFile) : {})) add(name, value);
  for (const section of [valueAt(written, ["env", "vars"]), written.env].filter(isRecord)) {
    for (const [name, value] of Object.entries(section)) {
      if (typeof value !== "string") continue;
      let isComplete = true;
      const filled = interpolate(value, env, (used) => (isComplete &&= Boolean(env[used])));
      if (isComplete) add(name, filled);
    }
  }
  return { env, added };
}

/** Plugins and model providers look for their keys in `process.env`. */
export function exportVariables(added: Environment): void {
  for (const name in exported) if (process.env[name] === exported[name]) delete process.env[name];
  exported = added;
  Object.assign(process.env, added);
}
