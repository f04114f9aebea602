import path from "node:path";
import * as v from "valibot";
import { parseDocument, readText } from "../../config/document.ts";
import { parseInput } from "../../core/input.ts";

const names = v.optional(v.record(v.string(), v.string()), {});

const PackageJson = v.looseObject({
  name: v.optional(v.string()),
  scripts: names,
  dependencies: names,
  optionalDependencies: names,
  devDependencies: names,
  peerDependencies: names,
  peerDependenciesMeta: v.optional(v.record(v.string(), v.object({ optional: v.optional(v.boolean()) })), {}),
});

export type PackageJson = v.InferOutput<typeof PackageJson>;

/** What npm would read in a folder. One with no `package.json` has an empty one. */
export function readPackageJson(dir: string): PackageJson {
  const file = path.join(dir, "package.json");
  return parseInput(PackageJson, parseDocument(readText(file) ?? "{}", file), file, "PLUGIN_INVALID");
}
