import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { VERSION } from "../../host/versions.ts";
import { compile, type ModuleKind, runsAsWritten } from "./compile.ts";

export interface Runnable {
  kind: ModuleKind;
  code: string;
  /** Read only when a stack trace needs them. Absent for code that runs as written. */
  readMappings?: () => string[];
}

export function readSource(file: string): string {
  return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
}

/** Compiled files on disk, one entry for each source path, so edits replace entries and never pile up. */
export class CompileCache {
  readonly #dir: string;
  readonly #warn: (text: string) => void;

  constructor(dir: string, warn: (text: string) => void) {
    this.#dir = dir;
    this.#warn = warn;
  }

  get(file: string): Runnable {
    const commonJs = file.endsWith(".cjs") ? readSource(file) : undefined;
    if (commonJs !== undefined && runsAsWritten(file, commonJs)) return { kind: "commonjs", code: commonJs };

    const entry = path.join(this.#dir, `${path.basename(file).slice(-60)}-${hash(file)}`);
    const stamp = stampOf(file);
    return readEntry(entry, stamp) ?? this.#compile(file, entry, stamp);
  }

  #compile(file: string, entry: string, stamp: string): Runnable {
    const { kind, code, mappings } = compile(file, readSource(file));
    try {
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
      replaceFile(`${entry}.map`, mappings.join("\n"));
      replaceFile(entry, `${stamp}${kind}\n${code}`);
      return { kind, code, readMappings: mappingsReader(entry) };
    } catch {
      this.#warn(`Compiled code cannot be kept in ${this.#dir}, so every start compiles it again.`);
      return { kind, code, readMappings: () => mappings };
    }
  }
}

/** Archives preserve modification times, so the change time is part of a file's identity too. */
function stampOf(file: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return `${JSON.stringify([VERSION, file, size, mtimeMs, ctimeMs])}\n`;
}

function readEntry(entry: string, stamp: string): Runnable | undefined {
  const text = readIfThere(entry);
  if (!text.startsWith(stamp)) return undefined;
  const endOfKind = text.indexOf("\n", stamp.length);
  const kind = text.slice(stamp.length, endOfKind) as ModuleKind;
  return { kind, code: text.slice(endOfKind + 1), readMappings: mappingsReader(entry) };
}

const mappingsReader = (entry: string) => (): string[] => readIfThere(`${entry}.map`).split("\n");

function readIfThere(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The gateway and a command may compile the same file at once, and neither may read half an entry. */
function replaceFile(file: string, text: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, text);
  renameSync(draft, file);
}

/** FNV-1a. An entry also holds its full path, so a collision costs only a compile. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return (value >>> 0).toString(36);
}
