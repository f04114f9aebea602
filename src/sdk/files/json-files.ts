import { mkdirSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readText } from "../../config/document.ts";
import { systemCodeOf } from "../../core/errors.ts";
import { safeParseJson } from "../values/records.ts";

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
const PRIVATE_FILE = { mode: 0o600 };

const textOf = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A file that cannot be read is an error, so that the caller does not go on to write the fallback over it. */
export async function readJsonFileWithFallback<T>(file: string, fallback: T): Promise<{ value: T; exists: boolean }> {
  try {
    return { value: safeParseJson<T>((await readFile(file, "utf8")).trim()) ?? fallback, exists: true };
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    return { value: fallback, exists: false };
  }
}

export const loadJsonFile = <T>(file: string): T | undefined =>
  safeParseJson<T>(readText(file)?.trim() ?? "") ?? undefined;

/** Replaces the file in one step. Only its owner can read it. */
export async function writeJsonFileAtomically(file: string, value: unknown): Promise<void> {
  await mkdir(path.dirname(file), PRIVATE_FOLDER);
  await writeFileAtomic(file, textOf(value), PRIVATE_FILE);
}

export function saveJsonFile(file: string, value: unknown): void {
  mkdirSync(path.dirname(file), PRIVATE_FOLDER);
  writeFileAtomic.sync(file, textOf(value), PRIVATE_FILE);
}
