import { constants, lstatSync, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Problem } from "../../core/errors.ts";
import { isInside } from "../../core/files.ts";
import { demandPlainFile, faultAt, locate, type SymlinkPolicy, withFaults } from "./root-paths.ts";

export interface RootOptions {
  /** For reading. By default a path with a link in it is refused. */
  symlinks?: SymlinkPolicy;
  /** For writing. By default links to folders in the root are followed. */
  mutationSymlinks?: Exclude<SymlinkPolicy, "follow-within-root">;
  hardlinks?: "reject" | "allow";
  maxBytes?: number;
  /** Reads never wait on a pipe, whatever this says. */
  nonBlockingRead?: boolean;
  encoding?: BufferEncoding;
  mkdir?: boolean;
  mode?: number;
  durable?: boolean;
  overwrite?: boolean;
}

const DEFAULTS = {
  symlinks: "reject",
  mutationSymlinks: "follow-parents-within-root",
  hardlinks: "reject",
  maxBytes: 16 * 1024 * 1024,
  nonBlockingRead: true,
  encoding: "utf8",
  mkdir: true,
  mode: undefined,
  durable: true,
  overwrite: undefined,
} satisfies RootOptions;
type Settings = Required<Omit<RootOptions, "mode" | "overwrite">> & RootOptions;

const PRIVATE_FILE = 0o600;
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** An option that is not followed may be a guard, so it is refused. */
function settle(defaults: Settings, options: RootOptions = {}): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const unknown = given.find(([name]) => !(name in DEFAULTS));
  if (unknown) {
    throw new Problem("UNSUPPORTED", `Pulseclaw's root() does not have the option "${unknown[0]}"`, {
      fix: `Use only ${Object.keys(DEFAULTS).join(", ")}.`,
    });
  }
  return { ...defaults, ...Object.fromEntries(given) };
}

/** Files in one folder, which must exist. A path that leaves it, by `..` or by a link, is refused. */
export async function root(rootDir: string, defaults?: RootOptions): Promise<Root> {
  const rootReal = await withFaults(rootDir, () => fs.realpath(rootDir));
  if (!(await fs.stat(rootReal)).isDirectory()) throw faultAt(rootDir, "invalid-path");
  return new Root(path.resolve(rootDir), rootReal, settle(DEFAULTS, defaults));
}

export class Root {
  readonly rootDir: string;
  readonly rootReal: string;
  readonly defaults: Settings;

  constructor(rootDir: string, rootReal: string, defaults: Settings) {
    this.rootDir = rootDir;
    this.rootReal = rootReal;
    this.defaults = defaults;
  }

  async resolve(name: string): Promise<string> {
    return this.#locate(name, "follow-within-root");
  }

  /** The caller closes the handle. */
  async open(name: string, options?: RootOptions): Promise<{ handle: fs.FileHandle; realPath: string; stat: Stats }> {
    const { symlinks, hardlinks } = settle(this.defaults, options);
    const realPath = this.#locate(name, symlinks);
    const handle = await withFaults(realPath, () => fs.open(realPath, READ_FLAGS));
    try {
      const stat = await handle.stat();
      demandPlainFile(realPath, stat, hardlinks);
      return Object.assign({ handle, realPath, stat }, { [Symbol.asyncDispose]: () => handle.close() });
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  async read(name: string, options?: RootOptions): Promise<{ buffer: Buffer; realPath: string; stat: Stats }> {
    const { maxBytes } = settle(this.defaults, options);
    const { handle, realPath, stat } = await this.open(name, options);
    try {
      if (stat.size > maxBytes) throw faultAt(realPath, "too-large");
      return { buffer: await handle.readFile(), realPath, stat };
    } finally {
      await handle.close();
    }
  }

  async readBytes(name: string, options?: RootOptions): Promise<Buffer> {
    return (await this.read(name, options)).buffer;
  }

  async readText(name: string, options?: RootOptions): Promise<string> {
    return (await this.readBytes(name, options)).toString(options?.encoding);
  }

  async readJson<T = unknown>(name: string, options?: RootOptions): Promise<T> {
    return JSON.parse((await this.readText(name, options)).trim());
  }

  async exists(name: string): Promise<boolean> {
    return fs.access(this.#locate(name, "follow-within-root")).then(
      () => true,
      () => false,
    );
  }

  /** Replaces the file in one step. A new file is private to its owner. */
  async write(name: string, data: string | Buffer, options?: RootOptions): Promise<void> {
    const settings = settle(this.defaults, options);
    const { encoding, durable, overwrite } = settings;
    const file = this.#entryAt(name, settings);
    await withFaults(file, async () => {
      if (settings.mkdir) await fs.mkdir(path.dirname(file), { recursive: true });
      const old = lstatSync(file, { throwIfNoEntry: false });
      if (old) demandPlainFile(file, old);
      const mode = settings.mode ?? old?.mode ?? PRIVATE_FILE;
      if (overwrite === false) await fs.writeFile(file, data, { encoding, mode, flag: "wx", flush: durable });
      else await writeFileAtomic(file, data, { encoding, mode, fsync: durable });
    });
  }

  /** Writes a file that must not exist yet. */
  create(name: string, data: string | Buffer, options?: RootOptions): Promise<void> {
    return this.write(name, data, { ...options, overwrite: false });
  }

  async mkdir(name: string, options?: RootOptions): Promise<void> {
    const { mutationSymlinks } = settle(this.defaults, options);
    const folder = this.#locate(name, mutationSymlinks === "reject" ? "reject" : "follow-within-root");
    await withFaults(folder, () => fs.mkdir(folder, { recursive: true }));
  }

  /** Removes a file, a link or an empty folder. */
  async remove(name: string, options?: RootOptions): Promise<void> {
    const place = this.#entryAt(name, settle(this.defaults, options), { keepsLastLink: true });
    await withFaults(place, async () => ((await fs.lstat(place)).isDirectory() ? fs.rmdir(place) : fs.unlink(place)));
  }

  /** Moves a file into a folder that exists. Only with `overwrite` does it replace anything, or move a folder. */
  async move(from: string, to: string, options?: RootOptions): Promise<void> {
    const settings = settle(this.defaults, options);
    const source = this.#entryAt(from, settings);
    const target = this.#entryAt(to, settings);
    const stat = await withFaults(source, () => fs.lstat(source));
    if (!(stat.isDirectory() && settings.overwrite)) demandPlainFile(source, stat);
    await withFaults(target, async () => {
      if (settings.overwrite) return fs.rename(source, target);
      // Unlike a rename, a link fails if the name is taken.
      await fs.link(source, target);
      await fs.unlink(source);
    });
  }

  /** A place that may be changed, which the root itself is not. */
  #entryAt(name: string, { mutationSymlinks }: Settings, how?: { keepsLastLink: boolean }): string {
    const place = this.#locate(name, mutationSymlinks, how);
    if (place === this.rootReal) throw faultAt(place, "invalid-path");
    return place;
  }

  #locate(name: string, links: SymlinkPolicy, how?: { keepsLastLink: boolean }): string {
    if (!path.isAbsolute(name)) return locate(this.rootReal, name, links, how);
    const base = [this.rootDir, this.rootReal].find((dir) => isInside(dir, name));
    if (!base) throw faultAt(name, "outside-workspace");
    return locate(this.rootReal, path.relative(base, name), links, how);
  }
}
