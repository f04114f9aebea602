import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "../../config/paths.ts";
import type { Provenance } from "./request.ts";

export interface InstallRecord extends Provenance {
  version?: string;
  installedAt: string;
  allowScripts: string[];
  /** Packages whose install scripts were not run. */
  heldScripts: string[];
}

const RECORD_FILE = ".install.json";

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
    return path.join(this.linksDir, id);
  }

  /** The ids of all that the installer put here. */
  ids(): string[] {
    return existsSync(this.linksDir) ? readdirSync(this.linksDir).filter((id) => this.versionOf(id)) : [];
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
    await rename(dir, path.join(version, id));
    await writeFile(path.join(version, RECORD_FILE), JSON.stringify(record, null, 2), { mode: 0o600 });
    return version;
  }

  async use(id: string, version: string): Promise<void> {
    const draft = path.join(version, ".link");
    await mkdir(this.linksDir, { recursive: true });
    await symlink(path.relative(this.linksDir, path.join(version, id)), draft, "dir");
    await rename(draft, this.pathOf(id));
  }

  /** Takes whatever is at `plugins/ID` out of sight in one step, and returns the folder that now holds it. */
  async takeDown(id: string): Promise<string> {
    const folder = await this.newFolder();
    await rename(this.pathOf(id), path.join(folder, id));
    return folder;
  }

  /** Folders that nothing links to: replaced versions, and what a killed install left. */
  leftovers(): string[] {
    const inUse = new Set(this.ids().map((id) => this.versionOf(id)));
    const all = existsSync(this.versionsDir) ? readdirSync(this.versionsDir) : [];
    return all.map((name) => path.join(this.versionsDir, name)).filter((folder) => !inUse.has(folder));
  }

  async sweep(spare: (folder: string) => boolean): Promise<void> {
    for (const folder of this.leftovers()) if (!spare(folder)) await rm(folder, { recursive: true, force: true });
  }
}
