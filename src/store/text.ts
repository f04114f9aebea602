// PostgreSQL's text cannot hold NUL, and SQLite's ends at one, so it is stored as a pair that starts with a noncharacter.
import type { SqlValue } from "./database.ts";

export function toStored(value: SqlValue): SqlValue {
  return typeof value === "string" ? value.replaceAll("\uFFFF", "\uFFFF1").replaceAll("\0", "\uFFFF0") : value;
}

export function fromStored(value: SqlValue): SqlValue {
  return typeof value === "string" ? value.replaceAll("\uFFFF0", "\0").replaceAll("\uFFFF1", "\uFFFF") : value;
}
