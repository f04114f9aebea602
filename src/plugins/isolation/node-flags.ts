import { allExcept, type FileAccess, isWithin } from "./file-access.ts";

/** These show other processes' environments and memory, and offer second paths to every file. */
const KERNEL_FOLDERS = ["/proc", "/dev", "/sys"];

/** The usual loader of native add-ons asks whether this exists. */
const LIBC_MARKER = "/etc/alpine-release";

/** The options that put a process under Node's permission model. In a sandbox, what is secret is out of sight already. */
export function permissionFlags(access: FileAccess, isSandboxed: boolean): string[] {
  const { permissions, code, cacheDir, secret, shared, trustedCode } = access;
  const anywhereBut = (excluded: string[]): string[] =>
    isSandboxed
      ? ["*"]
      : [...allExcept([...KERNEL_FOLDERS, ...secret, ...excluded]), ...shared.flatMap((dir) => within(dir, excluded))];
  const readable = permissions.includes("file-read") ? anywhereBut([]) : [];
  const writable = permissions.includes("file-write") ? anywhereBut([...code, ...trustedCode]) : [];
  const isWriteOnly = readable.length === 0 && writable.length > 0;
  return [
    process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
    "--disable-warning=ExperimentalWarning",
    "--disable-warning=SecurityWarning",
    ...outermost([...readable, ...code.flatMap((dir) => within(dir, secret)), cacheDir, LIBC_MARKER]).map(
      (file) => `--allow-fs-read=${file}`,
    ),
    ...outermost([...writable, cacheDir]).map((file) => `--allow-fs-write=${file}`),
    // Node's own SQLite opens files without asking the permission model.
    ...((!isSandboxed || isWriteOnly) && process.allowedNodeEnvironmentFlags.has("--experimental-sqlite")
      ? ["--no-experimental-sqlite"]
      : []),
    // The compiler is an add-on. Before any plugin code runs, the process gives up the means to load another.
    "--allow-addons",
    ...(permissions.includes("exec") ? ["--allow-child-process", "--allow-worker", "--allow-wasi"] : []),
  ];
}

/** A folder, less whatever of `excluded` lies inside it. */
function within(dir: string, excluded: string[]): string[] {
  const inside = excluded.filter((file) => isWithin(file, dir));
  return inside.length > 0 ? allExcept(inside, dir) : [dir];
}

/** Node 20 aborts on a path that it is given twice. */
function outermost(files: string[]): string[] {
  if (files.includes("*")) return ["*"];
  const all = new Set(files);
  return [...all].filter((file) => !files.some((other) => other !== file && isWithin(file, other)));
}
