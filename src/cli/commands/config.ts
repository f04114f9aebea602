import type { Command } from "commander";
import { parseDocument } from "../../config/document.ts";
import { exportVariables } from "../../config/environment.ts";
import { findIneffective } from "../../config/ineffective.ts";
import { formatPath, type KeyPath, parseKeyPath, startsWith } from "../../config/key-path.ts";
import { type ConfigReading, inspectConfig } from "../../config/read.ts";
import { redactSecrets } from "../../config/redact.ts";
import type { Config } from "../../config/setting.ts";
import { findFaults } from "../../config/validate.ts";
import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { describeViolation, findViolation, withDefaults } from "../../core/json-schema.ts";
import { valueAt } from "../../core/values.ts";
import { SETTINGS } from "../../host/settings.ts";
import { declaredSecrets } from "../../plugins/declared-secrets.ts";
import { type PluginPlan, planPlugins } from "../../plugins/plan.ts";
import { paths } from "../context.ts";
import { print, show } from "../output.ts";

// These commands never need a valid config, since they are how an invalid one is repaired.

export function define(config: Command): void {
  config
    .command("get [path]")
    .description("Print a value, or the whole config")
    .option("--reveal", "fill references in, and show secrets")
    .option("--json", "print JSON")
    .action(get);
  config
    .command("set <path> <value>")
    .description("Set a value, given as JSON5 or as text")
    .option("--strict-json", "refuse a value that is not JSON5")
    .option("--json", "the same as --strict-json")
    .action(set);
  config.command("unset <path>").description("Remove a value").action(unset);
  config
    .command("validate")
    .description("Check the file and each plugin's config")
    .option("--json", "print JSON")
    .action(validate);
  config
    .command("file")
    .description("Print where the file is")
    .action(() => print(paths.configFile));
}

function get(dotted: string | undefined, options: { reveal?: boolean; json?: boolean }): void {
  const path = dotted === undefined ? [] : parseKeyPath(dotted);
  const reading = inspectConfig(paths, SETTINGS);
  const value = options.reveal ? valueAt(reading.config, path) : redactedAt(path, reading);
  if (value === undefined) throw notSet(path);
  show(value, options, () => [typeof value === "string" ? value : JSON.stringify(value, null, 2)]);
}

function redactedAt(path: KeyPath, { config, written, faults }: ConfigReading): unknown {
  const { plans } = planPlugins(paths, faults.length === 0 ? config : {});
  const declared = declaredSecrets(plans, written).map((secret) => secret.path);
  return redactSecrets(valueAt(written, path), path, declared);
}

const notSet = (path: KeyPath): Problem =>
  new Problem("NOT_FOUND", `${formatPath(path)} is not set in ${paths.configFile}.`);

async function set(
  dotted: string,
  text: string,
  { strictJson, json }: { strictJson?: boolean; json?: boolean },
): Promise<void> {
  const path = parseKeyPath(dotted);
  const value = strictJson || json ? parseDocument(text, "The value") : guessValue(text);
  const mayBeText = !strictJson && !json && (typeof value === "number" || typeof value === "boolean");
  const reading = await change(path, value).catch((error: unknown) => {
    if (!mayBeText || !isProblem(error, "CONFIG_INVALID")) throw error;
    return change(path, text).catch(() => Promise.reject(error));
  });
  report(`Set ${formatPath(path)}.`, path, reading);
}

/** A phone number, a long id or a version such as `1.10` would not survive as a number. */
function guessValue(text: string): unknown {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return String(Number(text)) === text ? Number(text) : text;
  if (!/^\s*(?:[[{"']|(?:true|false|null)$)/.test(text)) return text;
  try {
    return parseDocument(text, "The value");
  } catch (cause) {
    if (!/^\s*(?:\{.*:|\[["'{])/s.test(text)) return text;
    throw new Problem("BAD_INPUT", `${messageOf(cause)} If it is meant as text, give it as a JSON string.`, { cause });
  }
}

async function unset(dotted: string): Promise<void> {
  const path = parseKeyPath(dotted);
  if (valueAt(inspectConfig(paths, SETTINGS).written, path) === undefined) throw notSet(path);
  report(`Removed ${formatPath(path)}.`, path, await change(path, undefined));
}

async function change(path: KeyPath, value: unknown): Promise<ConfigReading> {
  const { editConfig } = await import("../../config/edit.ts");
  return editConfig(
    paths,
    SETTINGS,
    [{ path, value }],
    (next) => value !== undefined && checkPluginSetting(path, next),
  );
}

/** A fault at another key is let through, so that a plugin's required keys can be set one at a time. */
function checkPluginSetting(path: KeyPath, next: Config): void {
  const schema = startsWith(path, ["plugins", "entries", "*", "config"]) && planAt(path, next)?.plugin.configSchema;
  const violation = schema && findViolation(schema, withDefaults(schema, valueAt(next, path.slice(0, 4))));
  if (!violation || violation.message === "is required") return;
  if (
    !startsWith(violation.path, path.slice(4)) &&
    !(violation.path.length > 0 && startsWith(path.slice(4), violation.path))
  )
    return;
  throw new Problem(
    "CONFIG_INVALID",
    `Plugin "${path[2]}" does not take that: ${describeViolation(violation, "its config")}`,
    { fix: "Nothing was changed." },
  );
}

function planAt(path: KeyPath, config: Config): PluginPlan | undefined {
  if (!startsWith(path, ["plugins", "entries", "*"]) || findFaults(config, SETTINGS).length > 0) return undefined;
  return planPlugins(paths, config).plans.find(({ plugin }) => plugin.id === path[2]);
}

function report(done: string, path: KeyPath, { config, faults, warnings, describe }: ConfigReading): void {
  const plan = planAt(path, config);
  const problems = [
    ...faults.map(({ message }) => message),
    ...warnings,
    ...findIneffective(config, SETTINGS)
      .filter((finding) => startsWith(path, finding.path) || startsWith(finding.path, path))
      .map(describe),
    ...(plan?.status === "error" ? [describeError(plan)] : []),
  ];
  print(done);
  for (const problem of problems) process.stderr.write(`Warning: ${problem}\n`);
}

const describeError = ({ plugin, reason }: PluginPlan): string => `Plugin "${plugin.id}" cannot load. ${reason}`;

/** `unresolved` are the warnings about references that have no value. */
export function checkConfigFile(): Record<"errors" | "unresolved" | "warnings", string[]> {
  const [errors, unresolved, warnings]: [string[], string[], string[]] = [[], [], []];
  try {
    const reading = inspectConfig(paths, SETTINGS);
    errors.push(...reading.faults.map(({ message }) => message));
    unresolved.push(...reading.warnings);
    warnings.push(...unresolved, ...findIneffective(reading.config, SETTINGS).map(reading.describe));
    if (errors.length === 0) {
      exportVariables(reading.variables);
      const planned = planPlugins(paths, reading.config);
      errors.push(...planned.plans.filter(({ status }) => status === "error").map(describeError));
      warnings.push(...planned.warnings);
    }
  } catch (error) {
    errors.push(messageOf(error));
  }
  return { errors, unresolved, warnings };
}

function validate(options: { json?: boolean }): void {
  const { errors, warnings } = checkConfigFile();
  const valid = errors.length === 0;
  show({ valid, path: paths.configFile, errors, warnings }, options, () => [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(valid ? [`${paths.configFile} is valid.`] : errors),
  ]);
  if (!valid) process.exitCode = 1;
}
