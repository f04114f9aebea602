import path from "node:path";
import { parseDocument } from "../../config/document.ts";
import { resolveUserPath } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { isRecord } from "../../core/values.ts";
import type { Finding } from "../../plugins/authoring/checklist.ts";
import type { Compatibility } from "../../plugins/authoring/compatibility.ts";
import { agrees } from "../agree.ts";
import { installHost } from "../context.ts";
import { count, print, reserveStdout, show } from "../output.ts";
import { Progress } from "../progress.ts";

interface Flags {
  json?: boolean;
}

const VERDICTS = {
  works: "should work: nothing was found in its code that Pulseclaw lacks.",
  partly: "may work in part. What needs the following will not:",
  fails: "will not load:",
};

const indented = (texts: string[], by = "  "): string[] => texts.map((text) => text.replaceAll(/^/gm, by));

async function withProgress<T>(work: (onProgress: (step: string) => void) => Promise<T>): Promise<T> {
  const progress = new Progress();
  return work((step) => progress.begin(step)).finally(() => progress.end());
}

const detailsOf = ({ errors, lacks, notes }: Compatibility): string[] => indented([...errors, ...lacks, ...notes]);

export async function check(spec: string, flags: Flags): Promise<void> {
  const { checkPackage } = await import("../../plugins/authoring/compatibility.ts");
  const result = await withProgress((onProgress) => checkPackage(installHost(), spec, { onProgress }));
  const { id = spec, version, verdict } = result;
  show(result, flags, () => [[id, version, VERDICTS[verdict]].filter(Boolean).join(" "), ...detailsOf(result)]);
  if (verdict === "fails") process.exitCode = 1;
}

export async function init(folder: string, flags: Flags & { kind: string; id?: string }): Promise<void> {
  const { scaffoldPlugin } = await import("../../plugins/authoring/scaffold.ts");
  show(await scaffoldPlugin(resolveUserPath(folder), flags), flags, ({ id, kind, dir, kept }) => [
    ...kept.map((name) => `Your ${name} was left as it is.`),
    `Made the ${kind} plugin "${id}" in ${dir}. In that folder, run:`,
    ...indented(["npm install", "npm test", "pulseclaw plugins link ."]),
  ]);
}

export async function linkSdk(folder: string, flags: Flags): Promise<void> {
  const dir = resolveUserPath(folder);
  const devDependencies = await (await import("../../plugins/authoring/scaffold.ts")).linkSdk(dir);
  show({ devDependencies }, flags, () => [`${path.join(dir, "package.json")} now names this SDK. Run npm install.`]);
}

export async function validate(folder: string, flags: Flags & { config?: string }): Promise<void> {
  const pluginConfig = flags.config === undefined ? undefined : parseDocument(flags.config, "--config");
  if (pluginConfig !== undefined && !isRecord(pluginConfig))
    throw new Problem("BAD_INPUT", "--config must be an object.");
  const { validatePlugin } = await import("../../plugins/authoring/checklist.ts");
  (await import("../../plugins/isolation/faults/containment.ts")).containFaults();
  reserveStdout();
  const findings = await withProgress((onProgress) =>
    validatePlugin(resolveUserPath(folder), { ...flags, pluginConfig, onProgress }),
  );
  const countOf = (wanted: Finding["status"]): number => findings.filter(({ status }) => status === wanted).length;
  const ok = countOf("failed") === 0;
  show({ ok, findings }, flags, () => [
    ...findings.flatMap(({ item, status, details }) => [status.padEnd(9) + item, ...indented(details, " ".repeat(11))]),
    `${countOf("failed")} failed, ${countOf("warning")} with warnings, ${countOf("skipped")} skipped.`,
  ]);
  if (!ok) process.exitCode = 1;
}

export async function pack(folder: string, flags: Flags & { out?: string }): Promise<void> {
  const { packPlugin } = await import("../../plugins/authoring/pack.ts");
  const [dir, outDir] = [resolveUserPath(folder), resolveUserPath(flags.out ?? folder)];
  const packed = await withProgress((onProgress) => packPlugin(installHost(), dir, outDir, { onProgress }));
  show(packed, flags, ({ file, integrity }) => [file, `  ${integrity}`, ...detailsOf(packed)]);
}

export async function migrate(folder: string, flags: Flags & { write?: boolean }): Promise<void> {
  const { applyMigration, planMigration } = await import("../../plugins/authoring/migrate.ts");
  const dir = resolveUserPath(folder);
  const migration = await planMigration(dir);
  const { changes, left } = migration;
  if (!flags.json) print(...changes.map(({ diff }) => diff));
  const written =
    changes.length > 0 &&
    (flags.write === true || (!flags.json && process.stdout.isTTY === true && (await agrees("Make these changes?"))));
  if (written) await applyMigration(dir, migration);

  const files = count(changes.length, "file");
  const outcome = written ? `Changed ${files}.` : `Nothing was changed. Add --write to change ${files}.`;
  show({ changes: changes.map(({ file, diff }) => ({ file, diff })), left, written }, flags, () => [
    ...(left.length > 0 ? ["These are left for you:", ...indented(left)] : []),
    ...(changes.length > 0 ? [outcome] : left.length > 0 ? [] : ["No deprecated import was found."]),
  ]);
}
