import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Workflow } from "./workflow-file.ts";

/** The given arguments over the file's defaults. */
export function resolveArguments({ args, file, text }: Workflow, given: Fields): Fields {
  const defaults = Object.entries(args ?? {}).flatMap(([name, declared]): [string, unknown][] => {
    if (declared?.default !== undefined) return [[name, declared.default]];
    const isNeeded = declared?.required ?? text.includes(`\${${name}}`);
    if (!isNeeded || Object.hasOwn(given, name)) return [];
    throw new Problem("BAD_INPUT", `${file} needs the argument "${name}"`, { fix: "Pass it, or give it a default." });
  });
  return { ...Object.fromEntries(defaults), ...given };
}

/**
 * An argument that the file does not declare could replace a shell variable such as `${HOME}` in a trusted file. So
 * only the operator may pass one, and only if the file mentions it, which a misspelt one is not.
 */
export function refuseUnknownArguments({ args, file, text }: Workflow, given: Fields, isOperator: boolean): void {
  const declared = Object.keys(args ?? {});
  const isMentioned = (name: string): boolean => text.includes(`\${${name}}`) || text.includes("LOBSTER_ARG");
  const unknown = Object.keys(given).find((name) => !declared.includes(name) && !(isOperator && isMentioned(name)));
  if (unknown === undefined) return;
  throw new Problem("BAD_INPUT", `${file} has no argument "${unknown}"`, {
    fix: `${declared.length > 0 ? `Use ${declared.join(", ")}, or declare` : "Declare"} it under "args".`,
  });
}
