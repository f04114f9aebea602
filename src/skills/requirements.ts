import { parseDocument } from "../config/document.ts";
import type { Config } from "../config/setting.ts";
import { findProgram } from "../core/files.ts";
import { type Fields, isRecord, listOf, valueAt } from "../core/values.ts";

/** The gateway's part of a skill's or hook's `metadata`, under the name of any of OpenClaw's generations. */
export function hostMetadata({ metadata }: Fields): Fields {
  // JSON in quotes, or with comments, has come through as text.
  const fields =
    typeof metadata === "string" && metadata.startsWith("{") ? parseDocument(metadata, "Its metadata") : metadata;
  return ["openclaw", "clawdbot", "moltbot", "clawdis"].map((name) => valueAt(fields, [name])).find(isRecord) ?? {};
}

/** The variables that a skill asks for. Commands get these even if they are secrets. */
export const variablesNamedIn = (metadata: Fields): string[] =>
  [...listOf(metadata.primaryEnv), ...listOf(valueAt(metadata, ["requires", "env"]))].map(String);

export interface Surroundings {
  config: Config;
  /** The process's variables and those that the config gives this skill or hook. */
  variable(name: string): string | undefined;
  hasProgram?(name: string): boolean;
}

/** What a skill or hook says it needs and this machine lacks. Each reads after "it needs". */
export function unmetRequirements(metadata: Fields, surroundings: Surroundings): string[] {
  const { config, variable, hasProgram = (name) => findProgram(name) !== undefined } = surroundings;
  const listed = (...keys: string[]): string[] => listOf(valueAt(metadata, keys)).map(String);
  const systems = listed("os").map((name) => SYSTEM_ALIASES.get(name.toLowerCase()) ?? name.toLowerCase());
  if (systems.length > 0 && !systems.includes(process.platform)) return [`the system ${systems.join(" or ")}`];
  if (metadata.always === true) return [];

  const lacking = (key: string, isMet: (name: string) => unknown, what: string): string[] =>
    listed("requires", key).flatMap((name) => (isMet(name) ? [] : [`the ${what} ${name}`]));
  const anyOf = listed("requires", "anyBins");
  return [
    ...lacking("bins", hasProgram, "program"),
    ...(anyOf.length > 0 && !anyOf.some((name) => hasProgram(name)) ? [`one of the programs ${anyOf.join(", ")}`] : []),
    ...lacking("env", variable, "variable"),
    ...lacking("config", (dotted) => valueAt(config, dotted.split(".")), "setting"),
  ];
}

const SYSTEM_ALIASES = new Map([
  ["macos", "darwin"],
  ["windows", "win32"],
]);
