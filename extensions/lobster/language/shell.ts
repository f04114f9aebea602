import { codeAfter } from "./code.ts";
import { fill, hasReference, type Values } from "./references.ts";
import { ENDS_IN_SCRIPT_LEAD, type Expand, Rewriter, requireWholeNumber, spelledIn } from "./rewriter.ts";

export interface BoundScript {
  script: string;
  /** The variables that the script now reads its values from. */
  env: Record<string, string>;
}

/**
 * Rewrites each `${argument}` and `$step.field` in a script as a variable, quoted to suit its place. No value is ever
 * part of the script, so a script that is misread here can split a value, and still cannot run it.
 */
export function bindScript(source: string, values: Values): BoundScript {
  const env: Record<string, string> = {};
  let count = 0;
  const expand: Expand = (value, quoting) => {
    if (quoting === "arithmetic") requireWholeNumber(value);
    env[`LOBSTER_VALUE_${++count}`] = value;
    // A shell under `sudo` or in a container does not inherit the variable, and must not go on without it.
    const variable = `\${LOBSTER_VALUE_${count}?did not reach this shell. Pass the value as an argument}`;
    if (quoting === "single") return `'"${variable}"'`;
    return quoting === "bare" ? `"${variable}"` : variable;
  };
  return { script: new Rewriter(source, values, expand).read("bare"), env };
}

/** A program's words with their references filled in, but for the script of `sh -c`, which is bound like any other. */
export function bindWords(words: string[], values: Values): { argv: string[]; env: BoundScript["env"] } {
  const argv = words.map((word, index) =>
    fill(word, values, (value, before) => spelledIn(codeAfter(words.slice(0, index), before), value, before)),
  );
  const isScript = (word: string, index: number): boolean =>
    ENDS_IN_SCRIPT_LEAD.test(`${argv.slice(0, index).join(" ")} `) && !codeAfter(words.slice(0, index), word);
  const at = words.findIndex((word, index) => hasReference(word) && isScript(word, index));
  if (at < 0) return { argv, env: {} };
  const { script, env } = bindScript(words[at] ?? "", values);
  return { argv: argv.with(at, script), env };
}
