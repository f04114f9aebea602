import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "../../config/paths.ts";
import { withFileLock } from "../../core/file-lock.ts";
import type { Provenance } from "./request.ts";

export interface InstallRecord extends Provenance {
  version?: string;
  installedAt: string;
  allowScripts: string[];
  /** Packages whose install scripts were not run. */
  heldScripts: string[];
}

const RECORD_FILE = ".install.json";
const LONGEST_WAIT_MS = 15 * 60_000;

/** An id may have a scope, but a plugin is one folder deep. */
const folderName = (id: string): string => id.replaceAll("/", "+");
const idOf = (name: string): string => name.replace("+", "/");

/**
 * Where installed plugins are kept. Each version has a folder of its own in `plugin-versions`, with its record, and
 * `plugins/ID` is a link to it. Replacing a link is one step, so a kill leaves either version whole, and the new
 * version's dependencies have paths that Node has not cached.
 */
export class Shelf {
  readonly linksDir: string;
  readonly versionsDir: string;

  constructor({ stateDir }: Paths) {
    this.linksDir = path.join(stateDir, "plugins");
    this.versionsDir = path.join(stateDir, "plugin-versions");
  }

  pathOf(id: string): string {
    return path.join(this.linksDir, folderName(id));
  }

  /** The ids of all that the installer put here. */
  ids(): string[] {
    return this.#names().filter((id) => this.versionOf(id));
  }

  brokenLinks(): string[] {
    return this.#names().filter((id) => !existsSync(this.pathOf(id)));
  }

  /** The folder of the version in use. A plugin that was placed by hand has none. */
  versionOf(id: string): string | undefined {
    if (!lstatSync(this.pathOf(id), { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
    const version = path.dirname(path.resolve(this.linksDir, readlinkSync(this.pathOf(id))));
    return path.dirname(version) === this.versionsDir && existsSync(path.join(version, RECORD_FILE))
      ? version
      : undefined;
  }

  recordOf(id: string): InstallRecord | undefined {
    const version = this.versionOf(id);
    return version ? JSON.parse(readFileSync(path.join(version, RECORD_FILE), "utf8")) : undefined;
  }

  async newFolder(): Promise<string> {
    await mkdir(this.versionsDir, { recursive: true, mode: 0o700 });
    return mkdtemp(path.join(this.versionsDir, "v"));
  }

  /** Moves a plugin's files in as a version that is not yet in use. */
  async add(id: string, dir: string, record: InstallRecord): Promise<string> {
    const version = await this.newFolder();
    await rename(dir, path.join(version, folderName(id)));
    await writeFile(path.join(version, RECORD_FILE), JSON.stringify(record, null, 2), { mode: 0o600 });
    return version;
  }

  async use(id: string, version: string): Promise<void> {
    const draft = path.join(version, ".link");
    await mkdir(this.linksDir, { recursive: true });
    await symlink(
      path.relative(realpathSync(this.linksDir), realpathSync(path.join(version, folderName(id)))),
      draft,
      "dir",
    );
    await rename(draft, this.pathOf(id));
  }

  /** What was placed by hand may be the only copy, so it is moved, never deleted. Returns where to. */
  async setAside(location: string, followsLink = false): Promise<string | undefined> {
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats || (stats.isSymbolicLink() && !followsLink)) return undefined;
    const aside = path.join(
      path.dirname(this.linksDir),
      "removed-plugins",
      String(Date.now()),
      path.basename(location),
    );
    await mkdir(path.dirname(aside), { recursive: true });
    await rename(realpathSync(location), aside);
    return aside;
  }

  get isLocked(): boolean {
    return existsSync(`${this.versionsDir}.lock`);
  }

  /** One change at a time, across processes, so that a sweep never takes another command's work. */
  locked<T>(task: () => Promise<T>): Promise<T> {
    return withFileLock(this.versionsDir, task, LONGEST_WAIT_MS);
  }

  /** Deletes the folders that nothing links to: replaced versions, and what a killed install left. */
  async sweep(spared?: string): Promise<void> {
    const inUse = new Set([spared, ...this.ids().map((id) => this.versionOf(id))]);
    for (const name of existsSync(this.versionsDir) ? readdirSync(this.versionsDir) : []) {
      const folder = path.join(this.versionsDir, name);
      if (!inUse.has(folder)) await rm(folder, { recursive: true, force: true });
    }
  }

  #names(): string[] {
    return existsSync(this.linksDir) ? readdirSync(this.linksDir).map(idOf) : [];
  }
}
