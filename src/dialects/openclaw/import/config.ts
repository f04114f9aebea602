import path from "node:path";
import type { ConfigChange } from "../../../config/changes.ts";
import { formatPath, type KeyPath, parseDocument, readText } from "../../../config/document.ts";
import { applyChange } from "../../../config/splice.ts";
import { isProblem } from "../../../core/errors.ts";
import type { Plan } from "./plan.ts";
import { referenceFor } from "./secret-store.ts";

/** The new text of the config and of the files that it includes. Only what has to change does. */
export function planConfig(plan: Plan, configName: string): void {
  const { dir, configFile, includedFiles } = plan.source;
  for (const file of includedFiles) {
    plan.skipped.add(file);
    plan.writes.set(path.relative(dir, file), relocated(plan, file));
    plan.carry("config", path.relative(dir, file));
  }
  let text = relocated(plan, configFile);
  for (const change of plan.configChanges) {
    try {
      text = applyChange(text, change);
    } catch (error) {
      if (!isProblem(error)) throw error;
      plan.leave("config", formatPath(change.path), "Its place is in an included file. Set it there by hand.");
    }
  }
  plan.writes.set(configName, text);
  plan.carry("config", configName);
}

function relocated({ relocation }: Plan, file: string): string {
  function changesIn(value: unknown, at: KeyPath): ConfigChange[] {
    const next = typeof value === "string" ? relocation.rewrite(value) : referenceFor(value);
    if (next !== value && !Number.isNaN(value)) return [{ path: at, value: next }];
    if (typeof value !== "object" || value === null) return [];
    return Object.entries(value).flatMap(([key, item]) => changesIn(item, [...at, key]));
  }
  const text = readText(file) ?? "";
  return changesIn(parseDocument(text, file), []).reduce(applyChange, text);
}
