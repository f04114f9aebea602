import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { Script } from "node:vm";
import { compileScript } from "../../core/bytecode.ts";
import { replaceFile } from "../../core/files.ts";
import { attempt } from "../../core/values.ts";
import { VERSION } from "../../host/versions.ts";
import { compile, type ModuleKind, runsAsWritten, withoutHashbang } from "./compile.ts";

export interface Runnable {
  kind: ModuleKind;
  /** Gives a function of the parameters that were asked for. That in turn gives the module's body. */
  script: Script;
  /** Read only when a stack trace needs them. */
  readMappings(): string[];
}

interface Entry {
  kind: ModuleKind;
  source: string;
  bytecode?: Buffer;
  readMappings?: Runnable["readMappings"];
}

/** The parenthesis has V8 compile the body at once, where it would otherwise parse it twice. */
const OPENINGS: Record<ModuleKind, string> = {
  commonjs: "(function () {",
  module: '(function* () { "use strict";',
  "async-module": '(async function* () { "use strict";',
};

export function readSource(file: string): string {
  return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
}

/**
 * Compiled files on disk, one entry for each source path, so edits replace entries and never pile up. An entry is a
 * stamp, a line with the kind and the size of the script, the script, and then V8's bytecode for that very script.
 */
export class CompileCache {
  readonly #dir: string;
  readonly #warn: (text: string) => void;

  constructor(dir: string, warn: (text: string) => void) {
    this.#dir = dir;
    this.#warn = warn;
  }

  get(file: string, parameters: string): Runnable {
    const place = `${this.#dir}${path.sep}${path.basename(file).slice(-60)}-${hash(file)}`;
    const stamp = stampOf(file, parameters);
    const entry = readEntry(place, stamp) ?? this.#compile(file, parameters, place, stamp);
    const { kind, source, readMappings = mappingsReader(place) } = entry;
    const script = compileScript(source, { filename: file, lineOffset: -1, cachedData: entry.bytecode }, (bytecode) =>
      attempt(() => writeEntry(place, stamp, { kind, source, bytecode })),
    );
    return { kind, script, readMappings };
  }

  #compile(file: string, parameters: string, place: string, stamp: string): Entry {
    const text = readSource(file);
    const { kind, code, mappings } = runsAsWritten(file, text)
      ? { kind: "commonjs" as const, code: text, mappings: [] }
      : compile(file, text);
    const entry = {
      kind,
      source: `(function (${parameters}) { return ${OPENINGS[kind]}\n${withoutHashbang(code)}\n}) })`,
    };
    try {
      replaceFile(`${place}.map`, JSON.stringify(mappings));
      writeEntry(place, stamp, entry);
      return entry;
    } catch {
      this.#warn(`Compiled code cannot be kept in ${this.#dir}, so every start compiles it again.`);
      return { ...entry, readMappings: () => mappings };
    }
  }
}

/** Archives preserve modification times, so the change time is part of a file's identity too. */
function stampOf(file: string, parameters: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return JSON.stringify([VERSION, file, size, mtimeMs, ctimeMs, parameters]);
}

function writeEntry(place: string, stamp: string, { kind, source, bytecode = Buffer.of() }: Entry): void {
  replaceFile(
    place,
    Buffer.concat([Buffer.from(`${stamp}\n${kind} ${Buffer.byteLength(source)}\n${source}`), bytecode]),
  );
}

function readEntry(place: string, stamp: string): Entry | undefined {
  const bytes = attempt(() => readFileSync(place));
  if (!bytes) return undefined;
  const start = bytes.indexOf("\n", bytes.indexOf("\n") + 1) + 1;
  const [found, about = ""] = bytes.toString("utf8", 0, start).split("\n");
  const [kind, size] = about.split(" ");
  const end = start + Number(size);
  if (found !== stamp || !(end <= bytes.length)) return undefined;
  const bytecode = end < bytes.length ? bytes.subarray(end) : undefined;
  return { kind: kind as ModuleKind, source: bytes.toString("utf8", start, end), bytecode };
}

const mappingsReader = (place: string) => (): string[] =>
  attempt(() => JSON.parse(readFileSync(`${place}.map`, "utf8"))) ?? [];

/** FNV-1a. An entry also holds its full path, so a collision costs only a compile. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return (value >>> 0).toString(36);
}
