import * as v from "valibot";
import { type ErrorCode, Problem } from "./errors.ts";

/** Checks data from outside against a schema of ours. `subject` names it in the error: `The request`. */
export function parseInput<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  subject: string,
  code: ErrorCode = "BAD_INPUT",
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  throw new Problem(code, `${subject} is not valid: ${path ? `"${path}"` : "it"} ${describeIssue(issue)}.`);
}

/** What is wrong with a field, without repeating its value, which may be a secret. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.type === "check" || issue.type === "custom") return issue.message;
  if (issue.expected === "never") return "is not a known key";
  if (issue.input === undefined) return "is required";
  if (issue.type === "non_empty") return "is empty";
  if (issue.kind === "validation") return `must have ${issue.type.replaceAll("_", " ")} ${issue.expected ?? ""}`.trim();
  return `must be ${issue.expected}`;
}
