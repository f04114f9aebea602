import { existsSync, lstatSync, mkdirSync, type Stats, statSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { fileURLToPath } from "node:url";
import { type Paths, resolveUserPath as resolveFrom, resolvePaths } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { isInside, realPathOf } from "../../core/files.ts";
import { randomId } from "../../core/values.ts";
import { findLink } from "../../dialects/link.ts";

const pathsOf = (env?: NodeJS.ProcessEnv): Paths =>
  (env?.OPENCLAW_STATE_DIR ? undefined : findLink()?.paths) ?? resolvePaths(env);

export const resolveStateDir = (env?: NodeJS.ProcessEnv): string => pathsOf(env).stateDir;
export const resolveConfigPath = (env?: NodeJS.ProcessEnv): string => pathsOf(env).configFile;
export const resolveOAuthDir = (env?: NodeJS.ProcessEnv): string => path.join(resolveStateDir(env), "credentials");

export const resolveUserPath = (input: string): string => input.trim() && resolveFrom(input);

export const fileExists = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
export const pathExists = async (file: string): Promise<boolean> => existsSync(file);
export const ensureDir = async (dir: string): Promise<void> => void (await mkdir(dir, { recursive: true }));

/** A folder for passing files. It lies in the media folder, so that what a plugin puts there can be sent. */
export function resolvePreferredOpenClawTmpDir(): string {
  const dir = path.join(resolveStateDir(), "media", "tmp");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}

export const sanitizeTempFileName = (name: string): string =>
  path
    .basename(name)
    .replaceAll(/[^\w.]+/g, "-")
    .replace(/^[-.]+/, "") || "download.bin";

interface TempOptions {
  prefix: string;
  tmpDir?: string;
}

const tempBase = ({ prefix, tmpDir }: TempOptions): string =>
  path.join(tmpDir ?? resolvePreferredOpenClawTmpDir(), `${sanitizeTempFileName(prefix)}-`);

export function buildRandomTempFilePath(options: TempOptions & { extension?: string }): string {
  const extension = /[\w-]+$/.exec(options.extension?.slice(-32) ?? "")?.[0];
  return `${tempBase(options)}${Date.now()}-${randomId()}${extension ? `.${extension}` : ""}`;
}

export interface TempWorkspace {
  dir: string;
  path(name: string): string;
  read(name: string): Promise<Buffer>;
  /** Resolves to the file's path. */
  write(name: string, content: string | Uint8Array): Promise<string>;
}

/** Gives `use` a folder of its own, which is deleted afterwards. */
export async function withTempWorkspace<T>(
  options: TempOptions & { rootDir?: string },
  use: (workspace: TempWorkspace) => Promise<T>,
): Promise<T> {
  const dir = await mkdtemp(tempBase({ tmpDir: options.rootDir, ...options }));
  const at = (name: string): string => path.join(dir, sanitizeTempFileName(name));
  const write: TempWorkspace["write"] = (name, content) => writeFile(at(name), content).then(() => at(name));
  try {
    return await use({ dir, path: at, read: (name) => readFile(at(name)), write });
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

export const withTempDownloadPath = <T>(
  options: TempOptions & { fileName?: string },
  use: (file: string) => Promise<T>,
): Promise<T> => withTempWorkspace(options, (workspace) => use(workspace.path(options.fileName ?? "")));

export { isInside as isPathInside };

export const isPathStrictlyInside = (root: string, target: string): boolean =>
  isInside(root, target) && !isInside(target, root);

/** Lets another program write one file, which must lie in `rootDir` once links are followed. */
export async function writeExternalFileWithinRoot(job: {
  rootDir: string;
  path: string;
  write(file: string): Promise<void>;
}): Promise<{ path: string }> {
  const file = path.resolve(job.rootDir, job.path);
  if (!isPathStrictlyInside(realPathOf(path.resolve(job.rootDir)), realPathOf(file)))
    throw new Problem("REFUSED", `${job.path} is outside ${job.rootDir}.`);
  statRegularFileSync(file);
  await ensureDir(path.dirname(file));
  await job.write(file);
  return { path: file };
}

/** The file name in a path or URL. */
export function basenameFromMediaSource(source = ""): string | undefined {
  const url = /^(https?|file):/i.test(source) ? URL.parse(source) : undefined;
  return path.basename(url ? unescapeUrl(url.pathname) : source) || undefined;
}

/** Throws for a URL that names another host, or hides a slash in an escape. */
export const safeFileURLToPath = (url: string): string => fileURLToPath(url);

/** Refuses links, devices and folders. */
export function statRegularFileSync(file: string): { missing: true } | { missing: false; stat: Stats } {
  const stat = lstatSync(file, { throwIfNoEntry: false });
  if (stat && !stat.isFile()) throw new Problem("REFUSED", `${file} is not a plain file.`);
  return stat ? { missing: false, stat } : { missing: true };
}

export async function readRegularFile({
  filePath,
  maxBytes,
}: {
  filePath: string;
  maxBytes?: number;
}): Promise<{ buffer: Buffer; stat: Stats }> {
  const found = statRegularFileSync(filePath);
  if (found.missing) throw new Problem("NOT_FOUND", `${filePath} does not exist.`);
  if (maxBytes !== undefined && found.stat.size > maxBytes)
    throw new Problem("LIMIT_EXCEEDED", `${filePath} is larger than ${maxBytes} bytes.`);
  return { buffer: await readFile(filePath), stat: found.stat };
}
