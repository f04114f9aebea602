import { type Awaitable, type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { requireJson, requireJsonObject } from "../language/json.ts";
import { encodeForJson, fill, type Values } from "../language/references.ts";
import type { Context } from "../run/context.ts";

/** What passes from one stage to the next. */
export interface Flow {
  items: unknown[];
  /** The same data as a program printed it, which the next program reads unchanged. */
  text?: string;
}

/** A shell script, or a program with its arguments. */
export type Program = string | string[];

/** What a run stops to ask. */
export type Question =
  | { type: "approval_request"; prompt: string; items: unknown[]; preview?: string; approvers?: Approvers }
  | { type: "input_request"; prompt: string; responseSchema: Fields; subject?: unknown; defaults?: unknown };

/** Narrows who may approve, among those who may approve at all. */
export interface Approvers {
  only?: string;
  not?: string;
}

interface Syntax {
  /** Options without a value. */
  flags?: string[];
  options?: string[];
  required?: string[];
  /** The values that an option may have, for those with a fixed few. */
  choices?: Record<string, string[]>;
  /** The least and the most words that are not options. None, when absent. */
  operands?: [least: number, most: number];
  /** Options that it does not know are operands, meant for a program. */
  passesOptionsOn?: boolean;
  /** What it starts, so that a person or the allowlist can judge that beforehand. */
  programs?(stage: Stage): Program[];
}

export type Command = Syntax &
  (
    | { transform(items: unknown[], args: Args): unknown[] | Flow }
    | { run(input: Flow, args: Args, context: Context): Awaitable<unknown[] | Flow> }
    | { halt(items: unknown[], args: Args): Question }
  );

/** One part of a pipeline, with its references not yet filled in. */
export interface Stage {
  name: string;
  words: string[];
  command: Command;
  options: Map<string, string>;
  operands: string[];
}

export const ANY_NUMBER = Number.POSITIVE_INFINITY;

/** A stage's words with their references filled in. They were split first, so a value never becomes an option. */
export class Args {
  readonly stage: Stage;
  readonly values: Values;

  constructor(stage: Stage, values: Values) {
    this.stage = stage;
    this.values = values;
    for (const [name, choices] of Object.entries(stage.command.choices ?? {})) {
      const given = this.text(name);
      if (given === undefined || choices.includes(given)) continue;
      throw new Problem("BAD_INPUT", `--${name} must be one of ${choices.join(", ")}.`);
    }
  }

  get operands(): string[] {
    return this.stage.operands.map((word) => fill(word, this.values));
  }

  flag(name: string): boolean {
    return (this.text(name) ?? "false") !== "false";
  }

  text(name: string, encode?: typeof encodeForJson): string | undefined {
    const written = this.stage.options.get(name);
    return written === undefined ? undefined : fill(written, this.values, encode);
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (text.trim() === "" || !(Number(text) >= 0)) throw new Problem("BAD_INPUT", `--${name} must be 0 or more.`);
    return Number(text);
  }

  json(name: string): unknown {
    const text = this.text(name, encodeForJson);
    return text === undefined ? undefined : requireJson(text, `--${name}`);
  }

  object(name: string): Fields | undefined {
    const text = this.text(name, encodeForJson);
    return text === undefined ? undefined : requireJsonObject(text, `--${name}`);
  }
}
