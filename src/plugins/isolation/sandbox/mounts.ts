import { existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import path from "node:path";
import { isInside } from "../../../core/files.ts";
import { type FileAccess, foldersAbove, isInAny, realPaths } from "./file-access.ts";

export const OWN_DEVICES = ["--proc", "/proc", "--dev", "/dev"];

/** What programs need in order to start, resolve names and check certificates. */
const SYSTEM_PATHS = [
  ...["lib", "ssl"].map((name) => path.join(process.execPath, "../..", name)),
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
  ...["alternatives", "ca-certificates", "fonts", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf"]
    .concat("passwd", "pki", "resolv.conf", "ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf")
    .map((name) => `/etc/${name}`),
];

const bind = (how: string, files: readonly string[]): string[] => files.flatMap((file) => [how, file, file]);
const outerFirst = (files: string[]): string[] => [...new Set(files)].sort();

/** The files that a sandbox shows, as bubblewrap's options. Mounts are laid one over another, so the later one wins. */
export function mountsFor(access: FileAccess): string[] {
  const { permissions, code, cacheDir, secret, shared, trustedCode, workspaces, signposts } = access;
  const mayWrite = permissions.includes("file-write");
  const seesFiles = mayWrite || permissions.includes("file-read");
  const asPermitted = mayWrite ? "--bind" : "--ro-bind";
  const isOpen = (file: string): boolean => !isInAny(secret, file);
  const isShared = (file: string): boolean => isInAny(shared, file);
  const readOnly = [...code, ...(mayWrite ? trustedCode : [])];
  // A mount cannot be renamed, so nothing can be put in the place of a folder on the way to these.
  const ways = [...secret, ...readOnly, ...workspaces, ...signposts].flatMap(foldersAbove);
  const closed = signposts.map((file) => path.dirname(file));
  const fixed = mayWrite ? outerFirst([...ways, ...workspaces]) : [];
  const show = (dir: string): string[] => (closed.includes(dir) ? withFixedEntries(dir) : bind(asPermitted, [dir]));

  const secretFolders = secret.filter((file) => statSync(file).isDirectory());
  // A cover on a single file falls off when the file is saved anew, so its folder is rebuilt without it.
  const holders = secret.filter((file) => !secretFolders.includes(file)).map((file) => path.dirname(file));
  const rebuilt = outerFirst(holders).filter(
    (dir) => (seesFiles && !isInside("/run", dir)) || isInAny([...code, ...SYSTEM_PATHS], dir),
  );
  const opened = outerFirst(["/", ...fixed.filter(isOpen), ...rebuilt]).flatMap((dir) =>
    rebuilt.includes(dir) ? withoutSecrets(dir, secret, asPermitted) : show(dir),
  );

  return [
    ...(seesFiles
      ? // The sockets of Docker and of the desktop session are under /run, and each is a way out.
        [...opened, "--tmpfs", "/run", ...bind("--ro-bind", realPaths(["/etc/resolv.conf"]))]
      : [...bind("--ro-bind", SYSTEM_PATHS.filter(existsSync)), "--tmpfs", "/tmp"]),
    ...OWN_DEVICES,
    ...bind("--ro-bind", readOnly.filter(isOpen)),
    ...rebuilt
      .filter((dir) => !seesFiles || isInAny(readOnly, dir))
      .flatMap((dir) => withoutSecrets(dir, secret, "--ro-bind")),
    ...secretFolders.flatMap((dir) => ["--tmpfs", dir]),
    ...(seesFiles ? outerFirst([...shared, ...fixed.filter(isShared)]).flatMap(show) : []),
    ...bind("--ro-bind", [
      ...code.filter((file) => !isOpen(file)),
      ...readOnly.filter((file) => seesFiles && isShared(file)),
    ]),
    ...bind("--bind", [cacheDir]),
    // A write to a folder that exists only in the sandbox would seem to work, and be lost.
    ...[...secretFolders, ...rebuilt].flatMap((dir) => ["--remount-ro", dir]),
  ];
}

/** Nothing can be added to the folder or taken from it, but what it holds can be changed. */
function withFixedEntries(dir: string): string[] {
  const entries = readdirSync(dir, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
  return [
    ...bind("--ro-bind", [dir]),
    ...bind(
      "--bind-try",
      entries.map(({ name }) => path.join(dir, name)),
    ),
  ];
}

function withoutSecrets(dir: string, secret: string[], how: string): string[] {
  const entries = readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (secret.includes(file)) return [];
    return entry.isSymbolicLink() ? ["--symlink", readlinkSync(file), file] : bind(`${how}-try`, [file]);
  });
  return ["--tmpfs", dir, ...entries];
}
