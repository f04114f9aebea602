import { type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { isNote } from "./notes.ts";

/** Knows which notes may have changed, so that a search does not have to look at every file. */
export class Changes {
  readonly #workspace: string;
  readonly #watchers: FSWatcher[] = [];
  readonly #touched = new Set<string>();
  #needsScan = true;

  constructor(workspace: string) {
    this.#workspace = workspace;
  }

  /** The notes to look at again. After a scan they are all that exist. */
  async take(): Promise<{ paths: string[]; isScan: boolean }> {
    // Two turns of the event loop deliver the news of any write that was made before this call.
    await setImmediate();
    await setImmediate();
    const touched = [...this.#touched];
    this.#touched.clear();
    if (!this.#needsScan) return { paths: touched, isScan: false };
    this.close();
    this.#needsScan = false;
    return { paths: this.#scan(""), isScan: true };
  }

  /** What tells one version of a note from the next, or nothing if it is gone. */
  stampOf(relative: string): { stamp: string; size: number } | undefined {
    const stats = lstatSync(path.join(this.#workspace, relative), { throwIfNoEntry: false });
    return stats?.isFile() ? { stamp: `${stats.mtimeMs}:${stats.ctimeMs}:${stats.size}`, size: stats.size } : undefined;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    this.#needsScan = true;
  }

  #scan(folder: string): string[] {
    const dir = path.join(this.#workspace, folder);
    const rescan = (): void => {
      this.#needsScan = true;
    };
    try {
      const watcher = watch(dir, { persistent: false }, (_event, name) => {
        const relative = path.posix.join(folder, name ?? "");
        if (isNote(relative)) this.#touched.add(relative);
        else if (/^memory(\/|$)/i.test(relative) || !name || name === path.basename(dir)) rescan();
      });
      this.#watchers.push(watcher.on("error", rescan));
    } catch (error) {
      // A folder that cannot be watched is looked through on each search.
      rescan();
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    }
    return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const relative = path.posix.join(folder, entry.name);
      if (entry.isDirectory()) return /^memory(\/|$)/i.test(relative) ? this.#scan(relative) : [];
      return isNote(relative) ? [relative] : [];
    });
  }
}
