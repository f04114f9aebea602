import { messageOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import type { Finding } from "./check.ts";
import { CHECKS } from "./checks.ts";

export interface Diagnosis {
  /** No error remains. */
  ok: boolean;
  findings: (Omit<Finding, "repair"> & { isRepairable: boolean })[];
  /** The problems that were repaired. */
  repaired: string[];
}

export interface ExamineOptions {
  fix?: boolean;
  pluginsOnly?: boolean;
}

/** Runs every check. After repairs it looks again, so what it reports is what is still wrong. */
export async function examine(host: Host, { fix, pluginsOnly }: ExamineOptions): Promise<Diagnosis> {
  async function look(): Promise<Finding[]> {
    const found = await Promise.all(
      CHECKS.map(async (check) => {
        try {
          return (await check(host)).filter(({ plugin }) => plugin || !pluginsOnly);
        } catch (error) {
          return [{ level: "error", problem: `A check could not be run: ${messageOf(error)}` } as const];
        }
      }),
    );
    return found.flat();
  }

  let findings = await look();
  const [repaired, failures]: [string[], Finding[]] = [[], []];
  for (const { problem, plugin, repair } of fix ? findings : []) {
    await repair?.().then(
      () => repaired.push(problem),
      (error: unknown) => failures.push({ level: "error", plugin, problem: `A repair failed: ${messageOf(error)}` }),
    );
  }
  if (repaired.length > 0) findings = await look();

  const remaining = [...findings, ...failures].sort((a, b) => a.level.localeCompare(b.level));
  return {
    ok: remaining.every(({ level }) => level !== "error"),
    findings: remaining.map(({ repair, ...finding }) => ({
      ...finding,
      problem: host.log.redact(finding.problem),
      isRepairable: Boolean(repair),
    })),
    repaired,
  };
}
