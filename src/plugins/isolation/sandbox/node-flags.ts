import { replaceFile } from "../../../core/files.ts";
import { NON_ASCII, readablePaths, within, writablePaths } from "./allowed-paths.ts";
import { type FileAccess, foldersAbove } from "./file-access.ts";

/** The usual loader of native add-ons asks whether this exists. */
const LIBC_MARKER = "/etc/alpine-release";

/** In UTF-8, every character outside ASCII begins with one of these. */
const LEAD_BYTES = Array.from({ length: 51 }, (_, at) => String.fromCharCode(0xc2 + at));

/** The options that put a process under Node's permission model. */
export function permissionFlags(access: FileAccess, isSandboxed: boolean): string[] {
  const { permissions } = access;
  // Node's own SQLite opens files without asking the permission model.
  const bansSqlite = !isSandboxed || (permissions.includes("file-write") && !permissions.includes("file-read"));
  const knows = (flag: string): boolean => process.allowedNodeEnvironmentFlags.has(flag);
  return [
    knows("--permission") ? "--permission" : "--experimental-permission",
    "--disable-warning=ExperimentalWarning",
    "--disable-warning=SecurityWarning",
    ...fileFlags(access, isSandboxed),
    ...(bansSqlite && knows("--experimental-sqlite") ? ["--no-experimental-sqlite"] : []),
    // The compiler is an add-on. Before any plugin code runs, the process gives up the means to load another.
    "--allow-addons",
    ...(permissions.includes("exec") ? ["--allow-child-process", "--allow-worker", "--allow-wasi"] : []),
  ];
}

/** In a sandbox, what is kept from the plugin is out of reach already. */
function fileFlags(access: FileAccess, isSandboxed: boolean): string[] {
  const { permissions, code, cacheDir, secret, optionsFile } = access;
  const read = [...code.flatMap((dir) => within(dir, secret)), cacheDir, LIBC_MARKER];
  const write = [cacheDir];
  if (permissions.includes("file-read")) read.push(...(isSandboxed ? ["*"] : readablePaths(access)));
  if (permissions.includes("file-write")) write.push(...(isSandboxed ? ["*"] : writablePaths(access)));
  if (isSandboxed) return [...allowing("read", read), ...allowing("write", write)];

  // They are too many for a command line, which could not carry half a character either.
  const options = [...allowing("read", read.flatMap(asBytes)), ...allowing("write", write.flatMap(asBytes))]
    .filter((flag) => !/[`\r\n]/.test(flag))
    .map((flag) => `"${flag.replaceAll(/["\\]/g, "\\$&")}"`);
  replaceFile(optionsFile, Buffer.from(`NODE_OPTIONS=\`${options.join(" ")}\``, "latin1"));
  return [`--env-file=${optionsFile}`];
}

/** Node compares paths byte by byte, so a pattern may end after the first byte of a character. */
function asBytes(file: string): string[] {
  const bytes = Buffer.from(file).toString("latin1");
  return bytes.includes(NON_ASCII) ? LEAD_BYTES.map((lead) => bytes.replace(NON_ASCII, lead)) : [bytes];
}

/** Node keeps allowed paths in a prefix tree, whose faults this steers round. */
function allowing(use: "read" | "write", files: string[]): string[] {
  const all = new Set(files);
  const stemLengths = [...new Set(files.filter((file) => file.endsWith("*")).map((file) => file.length - 1))];
  const isCovered = (file: string): boolean =>
    [...foldersAbove(file), ...stemLengths.map((length) => `${file.slice(0, length)}*`)].some(
      (wider) => wider !== file && all.has(wider),
    );
  // Node 20 aborts on a path that an earlier one covers or begins with.
  const outermost = [...all].filter((file) => !isCovered(file)).sort();
  // Where "a" and "a-b" part ways, "a" itself is forgotten, until a third path branches off there.
  const reminders = outermost.filter((file, at) => outermost[at + 1]?.startsWith(file)).map((file) => `${file}\u0001`);
  return [...outermost, ...reminders].map((file) => `--allow-fs-${use}=${file}`);
}
