import path from "node:path";
import { resolveUserPath } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { mustRunElsewhere } from "../tools/restrictions.ts";
import { execSettingsOf } from "./settings.ts";
import { splitCommands } from "./shell-words.ts";

export type CommandVerdict = "allow" | "ask" | "deny";

export interface CommandPlace {
  agentId: string;
  sessionKey?: string;
  /** Anyone else has only `guestAllowlist`, since a listed program such as `cat` can be given any path. */
  isOwner?: boolean;
  cwd: string;
  /** Variables such as `PATH` or `LD_PRELOAD` change what a listed program does, so the allowlist does not apply. */
  setsVariables?: boolean;
}

/** Whether a line of shell, or a program with its arguments, may run unasked under `tools.exec`. */
export function judgeCommand(config: Config, command: string | string[], place: CommandPlace): CommandVerdict {
  const { security, ask, allowlist, guestAllowlist } = execSettingsOf(config, place.agentId);
  if (security === "deny" || mustRunElsewhere(config, place.agentId, place.sessionKey)) return "deny";
  if (ask === "always") return "ask";
  const listed = place.isOwner ? [...allowlist, ...guestAllowlist] : guestAllowlist;
  if (security === "full" || isCovered(listed, command, place)) return "allow";
  return ask === "off" ? "deny" : "ask";
}

function isCovered(allowlist: string[], command: string | string[], { cwd, setsVariables }: CommandPlace): boolean {
  const commands = typeof command === "string" ? splitCommands(command) : [command];
  if (!commands?.length || setsVariables || commands.some(namesVariable)) return false;
  const entries = allowlist.flatMap((entry) => splitCommands(entry) ?? []);
  // After the first command, a listed `cd` may have changed what a relative path means.
  return commands.every((words, index) => entries.some((entry) => covers(entry, words, index === 0 ? cwd : undefined)));
}

/** Bash's own `printf` and `test` take a variable after `-v`, and run what is in its subscript. A pattern may be `-v`. */
function namesVariable([program, ...args]: string[]): boolean {
  const options = program === "printf" ? args.slice(0, 1) : program === "test" ? args : [];
  return options.some((word) => /^(-v|-?[*?])/.test(word));
}

function covers([listed = "", ...firstArgs]: string[], [program = "", ...args]: string[], cwd?: string): boolean {
  const required = firstArgs.at(-1) === "*" ? firstArgs.slice(0, -1) : firstArgs;
  return isSameProgram(listed, program, cwd) && required.every((word, index) => word === args[index]);
}

/** A bare name covers only what `PATH` finds under it. A path covers that file, and `FOLDER/*` the files in a folder. */
function isSameProgram(listed: string, program: string, cwd?: string): boolean {
  // The shell would expand a pattern or run an assignment, and `..` after a symbolic link leads anywhere.
  if (/[*?=]|(^|\/)\.\.(\/|$)/.test(program)) return false;
  if (!listed.includes("/") || !program.includes("/")) return listed === program;
  // Whether `~` is the home folder depends on quotes, which the words no longer show.
  if (program.startsWith("~") || (cwd === undefined && !path.isAbsolute(program))) return false;
  const [wanted, file] = [resolveUserPath(listed), path.resolve(cwd ?? "/", program)];
  return path.basename(wanted) === "*" ? path.dirname(wanted) === path.dirname(file) : wanted === file;
}
