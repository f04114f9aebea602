import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { itemsOf, parseJson } from "../language/json.ts";
import { asText } from "../language/references.ts";
import { runScript, runWords } from "../run/programs.ts";
import { ANY_NUMBER, type Command, type Flow, type Stage } from "./command.ts";

const ENCODINGS: Record<string, (items: unknown[]) => string> = {
  json: (items) => JSON.stringify(items),
  jsonl: (items) => items.map((item) => `${JSON.stringify(item)}\n`).join(""),
  raw: (items) => items.map(asText).join("\n"),
};

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter(Boolean);

/** What a program printed, as items: one JSON value, a JSON value a line, or else lines of text. */
export function flowOf(text: string): Flow {
  const whole = parseJson(text);
  if (whole !== undefined) return { text, items: itemsOf(whole) };
  const lines = linesOf(text);
  const isJsonLines = lines.every((line) => /^\s*[[{]/.test(line) && parseJson(line) !== undefined);
  return { text, items: isJsonLines ? lines.map(parseJson) : lines };
}

/** `subject` names the program in the error. */
export function jsonPrintedBy(subject: string, text: string): unknown {
  const value = parseJson(text.trim() || "null");
  if (value !== undefined) return value;
  throw new Problem("UPSTREAM_FAILED", `${subject} printed something that is not JSON: ${text.trim().slice(0, 200)}`);
}

/** Any stage that is not a command: a program on `PATH`, which reads the stage before it. */
export const bareProgram: Command = {
  programs: ({ operands }) => [operands],
  run: async ({ items, text }, { stage }, context) =>
    flowOf(await runWords(stage.operands, text ?? JSON.stringify(items), context)),
};

/** Decided from the words as written, so that a value with a space in it never turns into a script. */
function scriptOf({ options, operands }: Stage): string | undefined {
  if (options.has("shell") === operands.length > 0) throw new Problem("BAD_INPUT", "It needs a program or --shell.");
  return options.get("shell") ?? (operands.length === 1 ? operands.find((word) => /\s/.test(word)) : undefined);
}

export const exec: Command = {
  flags: ["json"],
  options: ["shell", "stdin"],
  operands: [0, ANY_NUMBER],
  choices: { stdin: Object.keys(ENCODINGS) },
  passesOptionsOn: true,
  programs: (stage) => [scriptOf(stage) ?? stage.operands],
  async run({ items }, args, context) {
    const input = ENCODINGS[args.text("stdin") ?? ""]?.(items) ?? "";
    const script = scriptOf(args.stage);
    const text = await (script === undefined
      ? runWords(args.stage.operands, input, context)
      : runScript(script, input, context));
    return args.flag("json") ? itemsOf(jsonPrintedBy("The program", text)) : linesOf(text);
  },
};
