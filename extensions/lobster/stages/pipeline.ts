import { messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { hasReference } from "../language/references.ts";
import { splitStages } from "../language/words.ts";
import { Args, type Command, type Stage } from "./command.ts";
import { DATA_COMMANDS } from "./data.ts";
import { GATE_COMMANDS } from "./gates.ts";
import { GITHUB_COMMANDS } from "./github.ts";
import { MAIL_COMMANDS } from "./mail.ts";
import { bareProgram, exec } from "./programs.ts";
import { STATE_COMMANDS } from "./state.ts";
import { template } from "./template.ts";
import { TOOL_COMMANDS } from "./tools.ts";

const COMMANDS = new Map<string, Command>(
  Object.entries({
    exec,
    template,
    ...DATA_COMMANDS,
    ...GATE_COMMANDS,
    ...STATE_COMMANDS,
    ...TOOL_COMMANDS,
    ...GITHUB_COMMANDS,
    ...MAIL_COMMANDS,
  }),
);

/** Reads a pipeline and finds every mistake in it that shows without running it. */
export function parsePipeline(text: string): Stage[] {
  return splitStages(text).map((words, index) => {
    if (words.length === 0) throw new Problem("BAD_INPUT", `Stage ${index + 1} of the pipeline is empty.`);
    try {
      return parseStage(words);
    } catch (cause) {
      throw new Problem("BAD_INPUT", `Stage ${index + 1} (${words[0]}): ${messageOf(cause)}`, { cause });
    }
  });
}

export function parseStage(words: string[]): Stage {
  const [name = "", ...rest] = words;
  if (hasReference(name)) throw new Problem("BAD_INPUT", "A stage's name cannot be a reference. Put exec before it.");
  const command = COMMANDS.get(name);
  if (!command) return { name, words, command: bareProgram, options: new Map(), operands: words };

  const stage: Stage = { name, words, command, ...readOptions(rest, command) };
  const missing = command.required?.find((option) => !stage.options.has(option));
  if (missing) throw new Problem("BAD_INPUT", `It needs --${missing}.`);
  const [least, most] = command.operands ?? [0, 0];
  if (stage.operands.length < least) throw new Problem("BAD_INPUT", "It needs an argument.");
  if (stage.operands.length > most) {
    throw new Problem("BAD_INPUT", `It does not expect "${stage.operands[most]}"`, { fix: usageOf(command) });
  }
  // Programs are described, and what has no effects is tried on no items, to bring out bad arguments now.
  command.programs?.(stage);
  if (!words.some(hasReference)) {
    const args = new Args(stage, { args: {}, results: new Map() });
    if ("transform" in command) command.transform([], args);
    if ("halt" in command) command.halt([], args);
    for (const option of stage.options.keys()) if (/-(json|schema)$/.test(option)) args.json(option);
  }
  return stage;
}

function readOptions(words: string[], command: Command): Pick<Stage, "options" | "operands"> {
  const options = new Map<string, string>();
  const operands: string[] = [];
  const queue = words.values();
  for (const word of queue) {
    const [, written, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const name = written?.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`) ?? "";
    const isFlag = command.flags?.includes(name);
    if (word === "--") {
      for (const operand of queue) operands.push(operand);
    } else if ((isFlag || command.options?.includes(name)) && !options.has(name)) {
      const value = attached ?? (isFlag ? "true" : queue.next().value);
      if (value === undefined) throw new Problem("BAD_INPUT", `${word} needs a value.`);
      options.set(name, value);
    } else if (!written || (command.passesOptionsOn && operands.length > 0)) {
      operands.push(word);
    } else {
      const what = options.has(name) ? `--${written} is given twice` : `It has no option --${written}`;
      throw new Problem("BAD_INPUT", what, { fix: usageOf(command) });
    }
  }
  return { options, operands };
}

function usageOf({ flags = [], options = [] }: Command): string {
  const known = [...options.map((name) => `--${name} VALUE`), ...flags.map((name) => `--${name}`)];
  return known.length > 0 ? `It takes ${known.join(", ")}.` : "Quote an argument that has spaces.";
}
