import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { formatDuration, messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { loadWorkflow, type Sources } from "../language/workflow-file.ts";
import { findRun, listRuns } from "../run/history.ts";
import { type PlannedStep, planOf } from "../run/plan.ts";
import type { Run } from "../run/run.ts";
import { changedScripts, readScripts } from "../run/scripts.ts";
import { trustOf } from "../run/trust.ts";
import { note, type OutputOptions, planTable, print, printJson, printOutcome, stepsTable, tableOf } from "./print.ts";

const MOST_RUNS_SHOWN = 20;

type FileReport = { file: string } & (
  | { ok: true; name: string; description?: string; isTrusted: boolean; args: object; steps: PlannedStep[] }
  | { ok: false; error: string }
);

async function inspectFile(given: string): Promise<FileReport> {
  const source = { file: path.resolve(given), sources: {} as Sources };
  try {
    const { name, description, args } = loadWorkflow(source.file, source.sources);
    const notes = { name: name ?? path.basename(given), description: description ?? undefined, args: args ?? {} };
    return { file: given, ok: true, ...notes, isTrusted: await isTrusted(source), steps: planOf(source) };
  } catch (error) {
    return { file: given, ok: false, error: messageOf(error) };
  }
}

async function isTrusted(source: Run["source"]): Promise<boolean> {
  const known = await trustOf(source);
  if (!known) return false;
  const scripts = await readScripts({ files: Object.keys(known).filter(existsSync), folders: [] });
  return changedScripts(scripts, known).length === 0;
}

const isFolder = (name: string): boolean => existsSync(`${name}/`);
const stateOf = (isTrustedFile: boolean): string => (isTrustedFile ? "trusted" : "not yet trusted");
const timeOf = (at: number): string => `${new Date(at).toISOString().slice(0, 19)}Z`;

export async function validate(files: string[], { json }: OutputOptions): Promise<void> {
  const reports = await Promise.all(files.map(inspectFile));
  if (reports.some(({ ok }) => !ok)) process.exitCode = 1;
  if (json) return printJson({ files: reports });
  for (const report of reports) {
    if (report.ok) print(`${report.file} is valid.`);
    else note(report.error);
  }
}

export async function list(folder: string | undefined, { json }: OutputOptions): Promise<void> {
  if (folder && !isFolder(folder)) throw new Problem("NOT_FOUND", `There is no folder ${folder}.`);
  const folders = folder ? [folder] : [".", "workflows"].filter(isFolder);
  const found = folders.flatMap((parent) => readdirSync(parent).map((name) => path.join(parent, name)));
  const files = await Promise.all(found.filter((file) => /\.lobster$/i.test(file)).map(inspectFile));
  const runs = await listRuns();
  if (json) return printJson({ files, runs });

  const fileRows = files.map((report) =>
    report.ok
      ? { FILE: report.file, NAME: report.name, STEPS: report.steps.length, STATE: stateOf(report.isTrusted) }
      : { FILE: report.file, NAME: "", STEPS: "", STATE: "not valid" },
  );
  const runRows = runs.slice(0, MOST_RUNS_SHOWN).map(({ id, name, status, startedAt, steps }) => {
    const totalMs = steps.reduce((sum, { durationMs }) => sum + durationMs, 0);
    return { RUN: id, STARTED: timeOf(startedAt), STATUS: status, TIME: formatDuration(totalMs), NAME: name };
  });
  print(files.length > 0 ? tableOf(fileRows) : `No .lobster files in ${path.resolve(folder ?? ".")}.`);
  print(`\n${runs.length > 0 ? tableOf(runRows) : "No runs in the last week."}`);
  if (runs.length > MOST_RUNS_SHOWN) print(`${runs.length - MOST_RUNS_SHOWN} older runs are listed with --json.`);
}

export async function show(subject: string, options: OutputOptions): Promise<void> {
  const run = await findRun(subject);
  if (!run) return showFile(subject, options);
  if (options.json) return printJson(run);
  print(`${run.name}: ${run.status}, started ${timeOf(run.startedAt)}`);
  if (run.steps.length > 0) print(stepsTable(run.steps));
  if (run.result) printOutcome(run.result);
}

async function showFile(file: string, { json }: OutputOptions): Promise<void> {
  if (!existsSync(file)) {
    throw new Problem("NOT_FOUND", `There is no run or file "${file}"`, { fix: "See `pulseclaw workflows list`." });
  }
  const report = await inspectFile(file);
  if (!report.ok) throw new Problem("BAD_INPUT", report.error);
  if (json) return printJson(report);
  print([`${report.name} (${stateOf(report.isTrusted)})`, report.description].filter(Boolean).join(": "));
  if (Object.keys(report.args).length > 0) print(`Arguments: ${JSON.stringify(report.args)}`);
  print(planTable(report.steps));
}
