import leven from "leven";
import type * as v from "valibot";
import { isRecord } from "../core/values.ts";
import { formatPath, type KeyPath } from "./document.ts";
import type { Config, Declaration } from "./setting.ts";

/** The parts of a valibot schema that say which keys lie inside it. */
interface Shape {
  wrapped?: Shape;
  entries?: Record<string, Shape>;
  value?: Shape;
  item?: Shape;
  options?: unknown[];
}

function shapeOf(pattern: readonly string[], schema: v.GenericSchema): Shape {
  return pattern.reduceRight<Shape>(
    (inner, key) => (key === "*" ? { value: inner } : { entries: { [key]: inner } }),
    schema as Shape,
  );
}

const unwrap = (shape: Shape): Shape[] =>
  shape.wrapped ? unwrap(shape.wrapped) : (shape.options?.filter(isRecord).flatMap(unwrap) ?? [shape]);

function isSlipFor(key: string, known: string): boolean {
  const [written, meant] = [key.toLowerCase(), known.toLowerCase()];
  const isShuffled = [...written].sort().join() === [...meant].sort().join();
  // A plural is often a setting of its own, and short words are all near each other.
  if (written === `${meant}s` || (meant.length <= 4 && !isShuffled)) return false;
  return leven(written, meant) <= (isShuffled || meant.length > 10 ? 2 : 1);
}

/**
 * Keys that nothing declares and that are a slip away from one that is not set. Other undeclared keys pass, because
 * plugins read settings of their own all over the config.
 */
export function findMisspellings(config: Config, declarations: readonly Declaration[]): string[] {
  function within(value: unknown, wrapped: Shape[], path: KeyPath): string[] {
    if (typeof value !== "object" || value === null) return [];
    const shapes = wrapped.flatMap(unwrap);
    const unset = shapes.flatMap(({ entries = {} }) => Object.keys(entries)).filter((key) => !(key in value));
    return Object.entries(value).flatMap(([key, item]) => {
      const inner = shapes.flatMap(
        ({ entries = {}, value, item }) => (Object.hasOwn(entries, key) ? entries[key] : (value ?? item)) ?? [],
      );
      if (inner.length > 0) return within(item, inner, [...path, key]);
      const meant = unset.find((known) => isSlipFor(key, known));
      return meant
        ? [`${formatPath([...path, key])} is not a setting. Did you mean ${formatPath([...path, meant])}?`]
        : [];
    });
  }
  return within(
    config,
    declarations.flatMap(({ paths, schema }) => paths.map((pattern) => shapeOf(pattern, schema))),
    [],
  );
}
