import Module from "node:module";
import path from "node:path";
import { isInside } from "../../../core/files.ts";

type LookUp = (specifier: string, importer?: { filename?: string | null }) => string[] | null;

const bounded = new Set<string>();

/**
 * Has code in the state folder look for packages only there and on `NODE_PATH`. Node would go on to the folders above
 * it and to `~/.node_modules`, where a restricted plugin could put one that a trusted plugin asks for and lacks.
 */
export function boundLookups(realStateDir: string): void {
  if (bounded.has(realStateDir)) return;
  bounded.add(realStateDir);
  const named = (process.env.NODE_PATH ?? "").split(path.delimiter);
  const internals = Module as unknown as { _resolveLookupPaths: LookUp };
  const lookUp = internals._resolveLookupPaths;
  internals._resolveLookupPaths = (specifier, importer) => {
    const folders = lookUp(specifier, importer);
    if (!folders || !importer?.filename?.startsWith(realStateDir + path.sep)) return folders;
    return folders.filter((folder) => isInside(realStateDir, folder) || named.includes(folder));
  };
}
