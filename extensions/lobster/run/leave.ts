import { judgeCommand } from "openclaw/plugin-sdk/approvals";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { hasReference } from "../language/references.ts";
import type { Halt } from "./advance.ts";
import type { Run } from "./run.ts";
import { type CodePlaces, changedScripts, readScripts, scriptTextOf } from "./scripts.ts";
import { surveyOf, textOf } from "./survey.ts";
import { trust, trustOf } from "./trust.ts";

const MOST_NAMES_SHOWN = 50;

/**
 * Gives a run leave to go on, or says what a person must agree to first. A model can write any pipeline, file or
 * script, so these answer to the rules of the `exec` tool. Tool calls need no leave: each meets its own policy.
 */
export async function seekLeave(run: Run, places: CodePlaces): Promise<Halt | undefined> {
  const [before, scripts] = [run.scripts, await readScripts(places)];
  run.scripts = scripts;
  if (!before && run.caller.origin === "operator") return void (await trust(run));
  if (before && changedScripts(scripts, before).length === 0) return undefined;

  const known = await trustOf(run.source);
  const changed = changedScripts(scripts, before ?? known);
  run.isTrusted = known !== undefined && changedScripts(scripts, known).length === 0;
  const items = run.isTrusted ? [] : await commandsToAskAbout(run);
  if (items.length === 0) return undefined;
  const prompt = promptOf(run.source, Boolean(before ?? known));
  return { question: { type: "approval_request", prompt, items }, next: await codeOf(run.source, changed, places) };
}

async function commandsToAskAbout({ source, caller, cwd }: Run): Promise<string[]> {
  const { programs, isSteered } = surveyOf(source);
  const commands: string[] = [];
  for (const program of programs) {
    const text = textOf(program);
    const verdict = await judgeCommand(program, { ...caller, cwd, setsVariables: isSteered || hasReference(text) });
    if (verdict === "ask") commands.push(text);
    if (verdict !== "deny") continue;
    throw new Problem("REFUSED", `tools.exec does not allow this command: ${text}`, {
      fix: `Add it to tools.exec.${caller.isOwner ? "allowlist" : "guestAllowlist"}, or put it in a workflow file and run that with "pulseclaw workflows run", once and whenever its scripts change.`,
    });
  }
  return commands;
}

function promptOf(source: Run["source"], hadLeave: boolean): string {
  if (hadLeave) return "Code that it may run is new or has changed. Trust it as it is now?";
  return "file" in source
    ? "Trust this workflow file, now and whenever its content is the same?"
    : "Run this pipeline?";
}

/** What a yes would run: the workflow, the scripts that it names, and the names of other code that they could load. */
async function codeOf(source: Run["source"], changed: string[], { files }: CodePlaces): Promise<string> {
  const listing = (file: string, text = "(A compiled program)"): string => `# ${file}\n${text}`;
  const parts = "file" in source ? Object.entries(source.sources).map((entry) => listing(...entry)) : [source.pipeline];
  for (const file of changed) if (files.includes(file)) parts.push(listing(file, await scriptTextOf(file)));
  const others = changed.filter((file) => !files.includes(file));
  if (others.length > 0) parts.push("# Other code that it could load", ...others.slice(0, MOST_NAMES_SHOWN));
  if (others.length > MOST_NAMES_SHOWN) parts.push(`and ${others.length - MOST_NAMES_SHOWN} more files`);
  return parts.join("\n");
}
