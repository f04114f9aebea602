import path from "node:path";
import { parseDocument, readText } from "../../config/document.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import { isInside, realPathOf, statOf } from "../../core/files.ts";
import { type Fields, isRecord, listOf } from "../../core/values.ts";
import type { BundleFault } from "../../plugins/bundle.ts";

export function readJsonObject(file: string): Fields {
  const value = parseDocument(readText(file) ?? "", file);
  if (!isRecord(value)) throw new Problem("PLUGIN_INVALID", `${file} must hold a JSON object.`);
  return value;
}

/** Finds the parts of one bundle without ever leaving it, and notes what will not be used. */
export class BundleFolder {
  readonly notRun: string[] = [];
  readonly faults: BundleFault[] = [];
  readonly #root: string;
  readonly #realRoot: string;
  readonly #manifest: Fields;

  constructor(root: string, manifest: Fields) {
    this.#root = root;
    this.#realRoot = realPathOf(root);
    this.#manifest = manifest;
  }

  /** What exists of the usual places and of those that the manifest gives under `field`. */
  locate(field: string, usual: string[]): string[] {
    const declared = listOf(this.#manifest[field]).filter((place) => typeof place === "string");
    // A marketplace entry that is not strict picks its parts from a folder that other entries share.
    const isPicked = this.#manifest.strict === false && declared.length > 0;
    const found = [
      ...(isPicked ? [] : usual).flatMap((place) => this.#usual(place)),
      ...declared.flatMap((place) => this.#declared(field, place)),
    ];
    return [...new Set(found)];
  }

  /** The objects that the manifest gives under `field` in place of a path. */
  inline(field: string): Fields[] {
    return listOf(this.#manifest[field]).filter(isRecord);
  }

  /** False, with a note, for a link that leads out of the bundle. */
  keeps(file: string): boolean {
    if (isInside(this.#realRoot, realPathOf(file))) return true;
    this.note(file, "it is a link that leaves the bundle");
    return false;
  }

  note(file: string, why: string): void {
    this.notRun.push(`${path.relative(this.#root, file)}: ${why}.`);
  }

  /** A broken side file costs the bundle only what that file held. */
  read(part: BundleFault["part"], file: string): Fields {
    try {
      return readJsonObject(file);
    } catch (error) {
      const name = path.relative(this.#root, file);
      this.faults.push({ part, file: name, message: `${name} is not used: ${messageOf(error)}` });
      return {};
    }
  }

  #usual(place: string): string[] {
    const file = path.join(this.#root, place);
    return statOf(file) && this.keeps(file) ? [file] : [];
  }

  #declared(field: string, place: string): string[] {
    const file = path.resolve(this.#root, place.replace(/^\$\{\w*PLUGIN_ROOT\}/, ".").replaceAll("\\", "/"));
    if (!isInside(this.#realRoot, realPathOf(file))) {
      throw new Problem("PLUGIN_INVALID", `The manifest's "${field}" path ${place} leaves the bundle ${this.#root}`, {
        fix: "A bundle may only use files inside its own folder.",
      });
    }
    if (statOf(file)) return [file];
    this.note(file, `the manifest names it under "${field}", but it does not exist`);
    return [];
  }
}
