import type { Command } from "commander";
import { isProblem } from "../../core/errors.ts";
import type { Diagnosis } from "../../doctor/examine.ts";
import { callMethod } from "../context.ts";
import { count, show } from "../output.ts";

export const define = (doctor: Command): void => defineDoctor(doctor, false);

export function defineDoctor(doctor: Command, pluginsOnly: boolean): void {
  doctor
    .option("--fix", "repair what can be repaired safely")
    .option("--json", "print JSON")
    .action(async ({ fix, json }: { fix?: boolean; json?: boolean }) => {
      const diagnosis = await callMethod<Diagnosis>("doctor.run", { fix, pluginsOnly }, { plugins: true }).catch(
        ofBadConfig,
      );
      show(diagnosis, { json }, describe);
      if (!diagnosis.ok) process.exitCode = 1;
    });
}

/** Nothing else can be checked until the config can be read. */
function ofBadConfig(error: unknown): Diagnosis {
  if (!isProblem(error, "CONFIG_INVALID")) throw error;
  const fix =
    'Edit the file, or use "pulseclaw config set" or "unset". A running gateway keeps its last good config meanwhile.';
  return { ok: false, repaired: [], findings: [{ level: "error", problem: error.message, fix, isRepairable: false }] };
}

function describe({ findings, repaired }: Diagnosis): string[] {
  const errors = findings.filter(({ level }) => level === "error").length;
  const repairable = findings.filter(({ isRepairable }) => isRepairable).length;
  const summary = `${count(errors, "error")} and ${count(findings.length - errors, "warning")}.`;
  return [
    ...repaired.map((problem) => `Repaired: ${problem}`),
    ...findings.flatMap(({ level, plugin, problem, fix }) => [
      `${level === "error" ? "Error" : "Warning"}${plugin ? ` [${plugin}]` : ""}: ${problem.replaceAll("\n", "\n  ")}`,
      ...(fix ? [`  ${fix}`] : []),
    ]),
    findings.length === 0 ? "No problems found." : summary + (repairable > 0 ? ` --fix repairs ${repairable}.` : ""),
  ];
}
