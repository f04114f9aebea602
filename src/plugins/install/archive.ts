import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import path from "node:path";
import type { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import * as tar from "tar";
import yauzl from "yauzl";
import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { Contents, partsOf } from "./contents.ts";

const LONGEST_LINK = 4096;
const TAR_TYPES = new Set(["File", "OldFile", "ContiguousFile", "Directory", "SymbolicLink", "Link"]);
/** Folders that are a part of a plugin, and so no wrapper even when the archive holds nothing else. */
const OWN_FOLDERS = /^(?:\..*|skills|commands|agents|hooks)$/;

const isMacLitter = (name: string): boolean => /(?:^|\/)(?:__MACOSX(?:\/|$)|\._|\.DS_Store$)/.test(name);

interface Format {
  list(file: string, contents: Contents): Promise<void>;
  extract(file: string, into: string): Promise<void>;
}

/**
 * Unpacks a tar or zip file under `parent`, once every entry has been found safe, and returns the plugin's folder.
 * `name` is what errors call the archive, and what the folder is called if the archive has none around its files.
 */
export async function unpack(file: string, parent: string, name: string): Promise<string> {
  const contents = new Contents(name);
  const into = path.join(parent, "unpacked", path.basename(name).replace(/(?<=.)\.(?:zip|tgz|tar|tar\.gz)$/i, ""));
  try {
    const format = String(await buffer(createReadStream(file, { end: 3 }))).match(/^PK[^ -~]/) ? ZIP : TAR;
    await format.list(file, contents);
    const wrapper = wrapperOf(contents);
    contents.checkLinks(wrapper ? 1 : 0);
    await mkdir(into, { recursive: true });
    await format.extract(file, into);
    return path.join(into, wrapper ?? "");
  } catch (cause) {
    if (isProblem(cause)) throw cause;
    throw new Problem("INSTALL_FAILED", `${name} cannot be unpacked: ${messageOf(cause)}`, { cause });
  }
}

/** The one folder that holds everything, if there is one. */
function wrapperOf({ entries }: Contents): string | undefined {
  const paths = entries.map(({ name }) => partsOf(name)).filter((parts) => parts.length > 0);
  const top = paths[0]?.[0] ?? "";
  const wraps = paths.every(([first]) => first === top) && paths.some((parts) => parts.length > 1);
  return wraps && !OWN_FOLDERS.test(top) ? top : undefined;
}

const TAR: Format = {
  async list(file, contents) {
    const parser = new tar.Parser({ strict: true });
    const stop = new AbortController();
    parser.on("entry", (entry: tar.ReadEntry) => {
      try {
        const { path: name, type, size, linkpath = "" } = entry;
        if (!TAR_TYPES.has(type)) throw contents.refusal(`"${name}" is neither a file, a folder nor a link`);
        if (type === "Link") contents.checkName(linkpath);
        if (!isMacLitter(name)) contents.add({ name, size, target: type === "SymbolicLink" ? linkpath : undefined });
        // A second name for a symbolic link would point somewhere else from its new place.
        if (type === "Link" && links.has(path.posix.normalize(linkpath)))
          throw contents.refusal(`"${name}" copies a link`);
        if (type === "SymbolicLink") links.add(path.posix.normalize(name));
        entry.resume();
      } catch (error) {
        stop.abort(error);
      }
    });
    const links = new Set<string>();
    const input = createReadStream(file);
    await new Promise((resolve, reject) => {
      stop.signal.addEventListener("abort", () => reject(stop.signal.reason));
      parser.on("end", resolve).on("error", reject);
      input.on("error", reject).pipe(parser as never);
    }).finally(() => input.destroy());
  },
  extract: (file, cwd) =>
    tar.extract({ file, cwd, strict: true, preserveOwner: false, filter: (name) => !isMacLitter(name) }),
};

const isZipLink = (entry: yauzl.Entry): boolean => entry.externalFileAttributes >>> 28 === 0o12;

async function eachInZip(
  file: string,
  visit: (entry: yauzl.Entry, open: () => Promise<Readable>) => Promise<void>,
): Promise<void> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, { lazyEntries: true });
  const open = promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip));
  await new Promise((resolve, reject) => {
    zip.on("end", resolve).on("error", reject);
    zip.on("entry", (entry: yauzl.Entry) => {
      if (isMacLitter(entry.fileName)) zip.readEntry();
      else visit(entry, () => open(entry)).then(() => zip.readEntry(), reject);
    });
    zip.readEntry();
  }).finally(() => zip.close());
}

/** yauzl fails an entry that is longer than it declared, so the declared sizes can be trusted. */
const ZIP: Format = {
  list: (file, contents) =>
    eachInZip(file, async (entry, open) => {
      const { fileName: name, uncompressedSize: size } = entry;
      if (isZipLink(entry) && size > LONGEST_LINK) throw contents.refusal(`the link "${name}" is too long`);
      contents.add({ name, size, target: isZipLink(entry) ? await text(await open()) : undefined });
    }),
  extract: (file, into) =>
    eachInZip(file, async (entry, open) => {
      const destination = path.join(into, entry.fileName);
      const isFolder = entry.fileName.endsWith("/");
      await mkdir(isFolder ? destination : path.dirname(destination), { recursive: true });
      if (isZipLink(entry)) return symlink(await text(await open()), destination);
      const mode = 0o644 | ((entry.externalFileAttributes >>> 16) & 0o111);
      if (!isFolder) await pipeline(await open(), createWriteStream(destination, { mode }));
    }),
};
