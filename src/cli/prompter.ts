import * as prompts from "@clack/prompts";
import { Problem } from "../core/errors.ts";
import type { Prompter } from "../models/provider.ts";

// Stdout may be reserved while plugins are loaded.
const output = process.stderr;

async function answerTo<T>(asked: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await asked;
  if (prompts.isCancel(answer)) throw new Problem("CANCELLED", "Stopped.");
  return answer as Exclude<T, symbol>;
}

/** The person at the terminal. */
export const terminalPrompter: Prompter = {
  // A box would wrap a long address, which could then not be copied.
  note: async (text, title) => prompts.log.message(title ? `${title}\n${text}` : text, { output }),
  text: async ({ secret, ...question }) =>
    (await answerTo((secret ? prompts.password : prompts.text)({ ...question, output }))) ?? "",
  confirm: (question) => answerTo(prompts.confirm({ ...question, output })),
  select: (question) => answerTo(prompts.select({ ...question, output })),
};
