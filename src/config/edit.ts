import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { Problem } from "../core/errors.ts";
import { withFileLock } from "../core/file-lock.ts";
import { valueAt } from "../core/values.ts";
import { type ConfigChange, changesBetween } from "./changes.ts";
import { readText } from "./document.ts";
import { formatPath } from "./key-path.ts";
import type { Paths } from "./paths.ts";
import { type ConfigReading, inspectConfig, invalidConfig } from "./read.ts";
import { REDACTED, redactSecrets } from "./redact.ts";
import type { Config, Declaration } from "./setting.ts";
import { applyChange } from "./splice.ts";

/** A function sees the config as it is once the lock is held, so what it adds to a list cannot be lost. */
export type ConfigEdit = readonly ConfigChange[] | ((current: Config) => readonly ConfigChange[]);

/** Shorter values, such as `main`, are equal by chance. */
const SHORTEST_TRACED_VALUE = 8;

/**
 * Changes the config file in place and atomically. An edit may not add a fault, but may leave one, so that a file
 * with several can be repaired a key at a time. Resolves to the config as it then is.
 */
export function editConfig(
  paths: Paths,
  declarations: readonly Declaration[],
  edit: ConfigEdit,
  /** Throws to refuse the edit. */
  vet?: (next: Config) => void,
): Promise<ConfigReading> {
  return withFileLock(paths.configFile, async () => {
    const original = readText(paths.configFile) ?? "";
    const before = inspectConfig(paths, declarations, original);
    const changes = (typeof edit === "function" ? edit(before.config) : edit).flatMap((change) =>
      narrow(change, before),
    );
    const text = changes.reduce(applyChange, original);
    const after = text === original ? before : inspectConfig(paths, declarations, text);

    const known = new Set(before.faults.map((fault) => formatPath(fault.path) + fault.text));
    const added = after.faults.filter((fault) => !known.has(formatPath(fault.path) + fault.text));
    if (added.length > 0) throw invalidConfig([...added.map(({ message }) => message), "Nothing was changed."]);
    if (original.includes("$include")) refuseIncluded(changes, before, after);

    vet?.(after.config);

    // An existing file keeps its mode and owner.
    if (text !== original)
      await writeFileAtomic(paths.configFile, text, existsSync(paths.configFile) ? {} : { mode: 0o600 });
    return after;
  });
}

/** Leaves out what a change does not alter, so the comments and references inside a larger value survive. */
function narrow({ path, value }: ConfigChange, { config, written, references }: ConfigReading): ConfigChange[] {
  const isPlain = typeof value !== "object" && typeof value !== "string";
  const wanted = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const differences = changesBetween(valueAt(isPlain ? written : config, path), wanted, path);
  const asReference = (_key: string, item: unknown): unknown =>
    (typeof item === "string" && item.length >= SHORTEST_TRACED_VALUE && references.get(item)) || item;
  return differences
    .filter((change) => !isRedactedCopy(change, config))
    .map((change) => ({ ...change, value: change.value && JSON.parse(JSON.stringify(change.value), asReference) }));
}

/** Only the main file is edited, and it cannot take away what an included file says. */
function refuseIncluded(changes: ConfigChange[], before: ConfigReading, after: ConfigReading): void {
  const expected = changes.reduce(applyChange, JSON.stringify(before.written));
  const missed = changes.find(
    ({ path }) => !isDeepStrictEqual(valueAt(JSON.parse(expected), path), valueAt(after.written, path)),
  );
  if (!missed) return;
  throw new Problem("REFUSED", `${formatPath(missed.path)} comes from a file that the config includes`, {
    fix: "Edit that file.",
  });
}

/** A form that showed a secret blanked out hands it back that way. */
function isRedactedCopy({ path, value }: ConfigChange, config: Config): boolean {
  const current = valueAt(config, path);
  if (value === REDACTED) return current !== undefined;
  return typeof value === "string" && value === redactSecrets(current, path);
}
