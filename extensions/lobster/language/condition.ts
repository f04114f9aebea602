import { isDeepStrictEqual } from "node:util";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { atPath, STEP_REFERENCE, soleStepOf, type Values } from "./references.ts";

type Expression = (values: Values) => unknown;

export interface Condition {
  /** The steps that it reads. */
  steps: string[];
  holds(values: Values): boolean;
}

const MOST_TOKENS = 1000;
const TOKEN = new RegExp(
  String.raw`${STEP_REFERENCE.source}|\$\{[\w-]+\}|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?|[a-z_][\w-]*|&&|\|\||[=!<>]=|\S`,
  "gi",
);

const numberFrom = (value: unknown): number =>
  typeof value === "number" || (typeof value === "string" && value.trim()) ? Number(value) : Number.NaN;

const COMPARISONS = new Map<string | undefined, (left: unknown, right: unknown) => boolean>([
  ["==", isDeepStrictEqual],
  ["!=", (left, right) => !isDeepStrictEqual(left, right)],
  ["<", (left, right) => numberFrom(left) < numberFrom(right)],
  ["<=", (left, right) => numberFrom(left) <= numberFrom(right)],
  [">", (left, right) => numberFrom(left) > numberFrom(right)],
  [">=", (left, right) => numberFrom(left) >= numberFrom(right)],
]);

/** Reads a step's `when`, such as `$gate.approved && $list.json.count > 0`. */
export function parseCondition(source: string): Condition {
  const tokens: string[] = source.match(TOKEN) ?? [];
  if (tokens.length > MOST_TOKENS) throw new Problem("BAD_INPUT", `A condition may have ${MOST_TOKENS} parts at most.`);
  const steps: string[] = [];
  const skip = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const unexpected = (token?: string): Problem =>
    new Problem("BAD_INPUT", `The condition ${token ? `has an unexpected ${token}` : "ends too early"}`, {
      fix: 'Write it like $gate.approved or $check.json.state == "open".',
    });

  function either(): Expression {
    const parts = [both()];
    while (skip("||")) parts.push(both());
    return parts.length === 1 ? (parts[0] as Expression) : (values) => parts.some((part) => part(values));
  }

  function both(): Expression {
    const parts = [comparison()];
    while (skip("&&")) parts.push(comparison());
    return parts.length === 1 ? (parts[0] as Expression) : (values) => parts.every((part) => part(values));
  }

  function comparison(): Expression {
    const left = operand(false);
    const compare = COMPARISONS.get(tokens[0]);
    if (!compare) return left;
    tokens.shift();
    const right = operand(true);
    return (values) => compare(left(values), right(values));
  }

  /** A bare word is text only on the right of a comparison. Anywhere else it is a reference that lost its `$`. */
  function operand(allowsWord: boolean): Expression {
    const token = tokens.shift() ?? "";
    if (token === "!") {
      const negated = operand(allowsWord);
      return (values) => !negated(values);
    }
    if (token === "(") {
      const inner = either();
      if (!skip(")")) throw unexpected(tokens[0]);
      return inner;
    }
    const step = soleStepOf(token);
    if (step) {
      steps.push(step.id);
      return ({ results }) => atPath(results.get(step.id), step.path);
    }
    if (token.startsWith("${")) return ({ args }) => atPath(args, token.slice(2, -1));
    if (/^(true|false|null)$/.test(token)) return () => JSON.parse(token);
    if (/^-?\d/.test(token)) return () => Number(token);
    if (/^["']./s.test(token)) return () => token.slice(1, -1).replace(/\\(.)/gs, "$1");
    if (allowsWord && /^\w/.test(token)) return () => token;
    throw unexpected(token);
  }

  const expression = either();
  if (tokens.length > 0) throw unexpected(tokens[0]);
  return { steps, holds: (values) => Boolean(expression(values)) };
}
