import * as v from "valibot";
import { describeIssue } from "../core/input.ts";
import { isRecord, valueAt } from "../core/values.ts";
import type { KeyPath } from "./key-path.ts";
import type { Finding } from "./references.ts";
import { isSecretRef } from "./secrets.ts";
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

/** The parts of a valibot schema that say which keys lie inside it. */
interface Shape {
  type?: string;
  wrapped?: Shape;
  entries?: Record<string, Shape>;
  value?: Shape;
  item?: Shape;
  options?: unknown[];
}

const shapeOf = (pattern: readonly string[], schema: v.GenericSchema): Shape =>
  pattern.reduceRight<Shape>(
    (inner, key) => (key === "*" ? { value: inner } : { entries: { [key]: inner } }),
    schema as Shape,
  );

const unwrap = (shape: Shape): Shape[] =>
  shape.wrapped ? unwrap(shape.wrapped) : (shape.options?.filter(isRecord).flatMap(unwrap) ?? [shape]);

export interface UndeclaredKey {
  path: KeyPath;
  value: unknown;
  /** The declared keys beside it that are not set. */
  unset: string[];
  /** It is in a part that a plugin reads, which is declared as `unknown` or as a loose object. */
  isPassedOn: boolean;
}

/** The outermost keys that no declaration covers. */
export function findUndeclared(config: Config, declarations: readonly Declaration[]): UndeclaredKey[] {
  function within(parent: unknown, wrapped: Shape[], path: KeyPath, wasPassedOn = false): UndeclaredKey[] {
    if (typeof parent !== "object" || parent === null || isSecretRef(parent)) return [];
    const shapes = wrapped.flatMap(unwrap);
    // The steps on the way to a setting inside a plugin's part have no type, and are still the plugin's.
    const isPassedOn =
      shapes.some(({ type }) => type === "unknown" || type === "loose_object") ||
      (wasPassedOn && shapes.every(({ type }) => type === undefined));
    return Object.entries(parent).flatMap(([key, value]) => {
      const here = [...path, Array.isArray(parent) ? Number(key) : key];
      const inner = shapes.flatMap(
        (shape) => (valueAt(shape.entries, [key]) as Shape | undefined) ?? shape.value ?? shape.item ?? [],
      );
      if (inner.length > 0) return within(value, inner, here, isPassedOn);
      if (path.length === 0 && OWN_SECTIONS.includes(key)) return [];
      const unset = shapes.flatMap(({ entries = {} }) => Object.keys(entries)).filter((known) => !(known in parent));
      return [{ path: here, value, unset, isPassedOn }];
    });
  }
  const roots = declarations.flatMap(({ paths, schema }) => paths.map((pattern) => shapeOf(pattern, schema)));
  return within(config, roots, []);
}
