import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";

/** The regular files in a folder and those below it. A folder that is not there has none. */
export async function filesUnder(folder: string): Promise<string[]> {
  const entries = existsSync(folder) ? await readdir(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
}
