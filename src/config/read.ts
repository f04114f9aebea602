import { Problem } from "../core/errors.ts";
import { type Fields, isRecord, lazy, valueAt } from "../core/values.ts";
import { parseDocument, readText } from "./document.ts";
import { type Environment, envFileOf, environmentFor, exportVariables } from "./environment.ts";
import { expandIncludes } from "./includes.ts";
import { formatPath, type KeyPath, startsWith } from "./key-path.ts";
import type { Paths } from "./paths.ts";
import { type Finding, resolveReferences } from "./references.ts";
import { isSecretName } from "./secret-names.ts";
import type { Config, Declaration } from "./setting.ts";
import { lineOf, syntaxTree } from "./syntax-tree.ts";
import { findFaults, findUndeclared } from "./validate.ts";

export interface ConfigReading {
  config: Config;
  /** The config with its references as they are written. */
  written: Fields;
  faults: (Finding & { message: string })[];
  warnings: string[];
  secrets: string[];
  references: Map<string, unknown>;
  /** What `.env` and the `env` section add to the environment. */
  variables: Environment;
  /** Every file that the config was read from. */
  files: string[];
  /** Puts the file, the line and the key before a finding. */
  describe(finding: Finding): string;
}

/** Parts that are switched off alone when one of their references has no value. The narrowest comes first. */
const SEPARABLE = [
  "plugins.entries.*.instances.*",
  "plugins.entries.*",
  "channels.*.accounts.*",
  "channels.*",
  "skills.entries.*",
  "mcp.servers.*",
].map((dotted) => dotted.split("."));

const unresolvedIn = new WeakMap<Config, { part: KeyPath; message: string }[]>();

/** Why one plugin, channel, account, skill, server or model provider cannot be used: a reference has no value. */
export function unresolvedReference(config: Config, part: KeyPath): string | undefined {
  return unresolvedIn.get(config)?.find((each) => each.part.length === part.length && startsWith(each.part, part))
    ?.message;
}

/** Reads and validates the config, and puts the variables that it defines in the environment. */
export function readConfig(paths: Paths, declarations: readonly Declaration[]): ConfigReading {
  const reading = inspectConfig(paths, declarations);
  if (reading.faults.length > 0) throw invalidConfig(reading.faults.map(({ message }) => message));
  exportVariables(reading.variables);
  return reading;
}

export const invalidConfig = (messages: string[]): Problem =>
  new Problem("CONFIG_INVALID", [...new Set(messages)].join("\n"));

/** Reads the config, or `text` in its place, and lists what is wrong. It throws only for what cannot be parsed. */
export function inspectConfig(
  paths: Paths,
  declarations: readonly Declaration[],
  text: string = readText(paths.configFile) ?? "{}",
): ConfigReading {
  const { value: written, files } = expandIncludes(parseDocument(text, paths.configFile), paths.configFile);
  if (!isRecord(written))
    throw invalidConfig([`${paths.configFile}:1: the config must be an object, between { and }.`]);
  const { env, added } = environmentFor(paths, written);
  const { config, secrets, references, unresolved } = resolveReferences(written, env, envFileOf(paths));
  for (const [name, value = ""] of Object.entries(added)) if (isSecretName(name)) secrets.push(value);

  const tree = lazy(() => syntaxTree(text));
  const describe = ({ path, text }: Finding): string =>
    `${paths.configFile}:${lineOf(tree(), path)}: ${formatPath(path)} ${text.replace(/(?<![.?])$/, ".")}`;

  const undeclared = lazy(() => findUndeclared(config, declarations).filter(({ isPassedOn }) => !isPassedOn));
  const warnings: string[] = [];
  const faults = findFaults(config, declarations);
  const unusable: { part: KeyPath; message: string }[] = [];
  for (const finding of unresolved) {
    const { path } = finding;
    const part = path.slice(0, SEPARABLE.find((each) => startsWith(path.slice(0, -1), each))?.length ?? 0);
    const message = describe(finding);
    if (part.length > 0 && isRecord(valueAt(config, part))) {
      // Running on without the value could mean a webhook with no secret.
      (valueAt(config, part) as Fields).enabled = false;
      unusable.push({ part, message });
      warnings.push(`${message} Until then ${formatPath(part)} is off.`);
    } else if (startsWith(path, ["models", "providers", "*"])) {
      unusable.push({ part: path.slice(0, 3), message });
      warnings.push(message);
    } else if (path[0] === "env" || undeclared().some((key) => startsWith(path, key.path))) warnings.push(message);
    else faults.push(finding);
  }
  unresolvedIn.set(config, unusable);

  return {
    config,
    written,
    faults: faults.map((fault) => ({ ...fault, message: describe(fault) })),
    warnings,
    describe,
    secrets,
    references,
    variables: added,
    files: [paths.configFile, envFileOf(paths), ...files],
  };
}
