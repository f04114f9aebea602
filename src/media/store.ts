import { mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { workspaceDirOf } from "../agent/agents.ts";
import { type Paths, resolveUserPath } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import { isInside, realPathOf } from "../core/files.ts";
import { randomId } from "../core/values.ts";
import { type DownloadOptions, download, MAX_MEDIA_BYTES, type Media, tooLarge } from "./download.ts";
import { detectMime, extensionOfMime, UNKNOWN_MIME } from "./mime.ts";

export interface SavedMedia {
  id: string;
  path: string;
  size: number;
  contentType: string;
}

export interface SaveOptions {
  contentType?: string;
  fileName?: string;
  /** A folder under the media folder. The default is `inbound`. */
  folder?: string;
  maxBytes?: number;
}

export interface LoadOptions extends DownloadOptions {
  /** The folders that a local file must lie in. A relative path starts at the first. */
  roots: readonly string[] | "any";
}

export const mediaDirOf = ({ stateDir }: Paths): string => path.join(stateDir, "media");

/** Where an agent may take local files from: its workspace and the media folder. */
export function mediaRootsOf(paths: Paths, config: Config, agentId?: string): string[] {
  return [workspaceDirOf(paths, config, agentId), mediaDirOf(paths)];
}

/** Keeps a file in the media folder, under a name that cannot collide or escape. */
export async function saveMedia(paths: Paths, buffer: Uint8Array, options: SaveOptions = {}): Promise<SavedMedia> {
  const { fileName, folder = "inbound", maxBytes = MAX_MEDIA_BYTES } = options;
  if (buffer.length > maxBytes) throw tooLarge(fileName ? `The file "${fileName}"` : "The file", maxBytes);
  const dir = path.join(mediaDirOf(paths), folder);
  if (!isInside(realPathOf(mediaDirOf(paths)), realPathOf(dir)))
    throw new Problem("BAD_INPUT", `"${folder}" is outside the media folder.`);
  const contentType = await detectMime({ buffer, declared: options.contentType, fileName });
  const given = path.win32.parse(fileName ?? "");
  const extension = (contentType !== UNKNOWN_MIME && extensionOfMime(contentType)) || harmless(given.ext);
  const id = `${given.name ? `${harmless(given.name)}---` : ""}${randomId()}${extension}`;
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await writeFile(path.join(dir, id), buffer, { mode: 0o600 });
  return { id, path: path.join(dir, id), size: buffer.length, contentType };
}

const harmless = (name: string): string => [...name.replaceAll(/[^\p{L}\p{N}._-]+/gu, "_")].slice(0, 40).join("");

/** Reads an `http(s):`, `data:` or `file:` URL, or a path. */
export async function loadMedia(source: string, options: LoadOptions): Promise<Media> {
  const { maxBytes = MAX_MEDIA_BYTES } = options;
  if (/^https?:\/\//i.test(source)) return download(source, options);
  const inline = /^data:([^,;]*)(?:;[^,]*?)?;base64,/i.exec(source);
  if (inline) {
    const buffer = Buffer.from(source.slice(inline[0].length), "base64");
    if (buffer.length > maxBytes) throw tooLarge("The data: URL", maxBytes);
    return { buffer, contentType: await detectMime({ buffer, declared: inline[1] }) };
  }
  const file = await resolveLocalMedia(source, options.roots);
  const stats = await stat(file);
  if (!stats.isFile()) throw new Problem("BAD_INPUT", `${source} is not a file.`);
  if (stats.size > maxBytes) throw tooLarge(`The file ${source}`, maxBytes);
  const [buffer, fileName] = [await readFile(file), path.basename(file)];
  return { buffer, contentType: await detectMime({ buffer, fileName }), fileName };
}

/** The real path of a local file, which must lie in one of `roots` once links are followed. */
export async function resolveLocalMedia(source: string, roots: LoadOptions["roots"]): Promise<string> {
  const base = roots === "any" ? undefined : roots[0];
  const named = /^file:/i.test(source) ? fileURLToPath(source) : resolveUserPath(source, base);
  const file = await realpath(named).catch(() => undefined);
  if (roots !== "any") {
    const realRoots = await Promise.all(roots.map((root) => realpath(root).catch(() => root)));
    // A missing file outside the roots is refused like any other, so that the answer does not tell what exists.
    if (!(file ? realRoots : roots).some((root) => isInside(root, file ?? named))) {
      throw new Problem("REFUSED", `The file ${source} is outside the folders that media may come from`, {
        fix: `Put it in ${roots.join(" or ")}.`,
      });
    }
  }
  if (!file) throw new Problem("NOT_FOUND", `There is no file ${source}.`);
  return file;
}
