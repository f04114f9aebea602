import { createRequire } from "node:module";
import path from "node:path";

const require = createRequire(import.meta.url);

/** The built product, wherever it is installed. This file is two folders down, both as source and when bundled. */
export const DIST_DIR: string = path.resolve(import.meta.dirname, "../../dist");

/** Loads one entry of the bundle, such as `sdk/core`, at the moment when synchronous code first needs it. */
export function requireEntry<Module>(name: string): Module {
  return require(path.join(DIST_DIR, `${name}.cjs`));
}
