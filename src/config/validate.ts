import * as v from "valibot";
import { describeIssue } from "../core/input.ts";
import { valueAt } from "../core/values.ts";
import type { KeyPath } from "./document.ts";
import type { Finding } from "./references.ts";
import type { Config, Declaration } from "./setting.ts";

/** Sections that the config layer reads itself, or that editors and OpenClaw keep notes in. */
const OWN_SECTIONS = ["$schema", "env", "secrets", "meta", "wizard"];

/** Every value that is not what its declaration asks for. */
export function findFaults(config: Config, declarations: readonly Declaration[]): Finding[] {
  const faults: Finding[] = [];

  function check(schema: v.GenericSchema, pattern: readonly string[], value: unknown, path: KeyPath): void {
    const key = pattern[path.length];
    if (key === undefined) {
      for (const issue of v.safeParse(schema, value).issues ?? []) {
        const inner = issue.path?.map((step) => step.key as string | number) ?? [];
        faults.push({ path: [...path, ...inner], text: describeIssue(issue) });
      }
    } else if (typeof value !== "object" || value === null) {
      if (value !== undefined && value !== null && !path.some((_, at) => pattern[at] === "*")) {
        faults.push({ path, text: "must be an object" });
      }
    } else {
      const every = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
      for (const each of key === "*" ? every : [key]) check(schema, pattern, valueAt(value, [each]), [...path, each]);
    }
  }

  for (const { paths, schema } of declarations) for (const pattern of paths) check(schema, pattern, config, []);
  return faults;
}

export function unknownSections(config: Config, declarations: readonly Declaration[]): string[] {
  const known = new Set([...OWN_SECTIONS, ...declarations.flatMap(({ paths }) => paths.map(([first]) => first))]);
  return Object.keys(config).filter((key) => !known.has(key));
}
