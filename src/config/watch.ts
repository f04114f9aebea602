import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import path from "node:path";
import { messageOf } from "../core/errors.ts";
import type { Logger } from "../core/log.ts";

/** Long enough for an editor to finish a save that takes several steps. */
const SETTLE_MS = 50;

/**
 * Watches files, and the names in folders, whether or not they exist yet. It watches the folder around each, because
 * most saves replace a file. There is no polling, and no library to load at start.
 */
export class PathWatcher {
  readonly #onChange: () => void;
  readonly #log: Logger;
  readonly #failures = new Set<string>();
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void, log: Logger) {
    this.#onChange = onChange;
    this.#log = log;
  }

  /** Replaces what is watched. Call it after each change, since a folder may have come or gone. */
  watch(files: readonly string[], folders: readonly string[]): void {
    const existing = [...files, ...folders].filter((each) => existsSync(each));
    const namesByFolder = new Map<string, Set<string>>();
    for (let target of [...files, ...folders, ...existing.map((each) => realpathSync(each))]) {
      while (!existsSync(path.dirname(target))) target = path.dirname(target);
      namesByFolder.set(
        path.dirname(target),
        (namesByFolder.get(path.dirname(target)) ?? new Set<string>()).add(path.basename(target)),
      );
    }
    const previous = this.#watchers;
    this.#watchers = [
      ...[...namesByFolder].flatMap(([folder, names]) => this.#open(folder, (name) => names.has(name))),
      ...folders.filter((each) => existing.includes(each)).flatMap((folder) => this.#open(folder, () => true)),
    ];
    for (const watcher of previous) watcher.close();
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #open(folder: string, matters: (name: string) => boolean): FSWatcher[] {
    const report = (error: unknown): void => {
      if (this.#failures.has(folder)) return;
      this.#failures.add(folder);
      this.#log.warn(
        `Changes in ${folder} cannot be watched (${messageOf(error)}). Apply them with \`pulseclaw gateway restart\`.`,
      );
    };
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        if (name && !matters(name)) return;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(this.#onChange, SETTLE_MS).unref();
      });
      return [watcher.on("error", report)];
    } catch (error) {
      report(error);
      return [];
    }
  }
}
