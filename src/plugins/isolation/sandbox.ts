import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { constants } from "node:os";
import path from "node:path";
import { lazy } from "../../core/values.ts";
import { type FileAccess, isWithin, realPaths } from "./file-access.ts";

export const SANDBOX_PROGRAM = "bwrap";
/** Bubblewrap, and the init process that it starts, stand between the gateway and the plugin's process. */
export const SANDBOX_DEPTH = 2;

const CONFINEMENT = ["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--die-with-parent", "--cap-drop", "ALL"];
const OWN_DEVICES = ["--proc", "/proc", "--dev", "/dev"];

/** What programs need in order to start, resolve names and check certificates. */
const SYSTEM_PATHS = [
  ...["lib", "ssl"].map((name) => path.join(process.execPath, "../..", name)),
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
  ...["alternatives", "ca-certificates", "fonts", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf"]
    .concat("passwd", "pki", "resolv.conf", "ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf")
    .map((name) => `/etc/${name}`),
];

/** Whether bubblewrap is installed and allowed to work, which in a container it often is not. */
export const hasSandbox: () => Promise<boolean> = lazy(
  () =>
    new Promise((resolve) => {
      const trial = [...CONFINEMENT, "--unshare-net", "--ro-bind", "/", "/", ...OWN_DEVICES, "true"];
      execFile(SANDBOX_PROGRAM, trial, (error) => resolve(error === null));
    }),
);

/** Bubblewrap's options. Mounts are laid one over another, so their order is their precedence. */
export function sandboxArguments({ permissions, code, cacheDir, secret, shared, trustedCode }: FileAccess): string[] {
  const mayWrite = permissions.includes("file-write");
  const seesFiles = mayWrite || permissions.includes("file-read");
  const bind = (how: string, files: readonly string[]): string[] => files.flatMap((file) => [how, file, file]);
  const asPermitted = mayWrite ? "--bind" : "--ro-bind";
  const hide = (file: string): string[] =>
    statSync(file).isDirectory() ? ["--tmpfs", file] : ["--ro-bind", "/dev/null", file];
  const isSecret = (file: string): boolean => secret.some((hidden) => isWithin(file, hidden));
  const isVisible = (file: string): boolean => !isSecret(file) || shared.some((folder) => isWithin(file, folder));

  return [
    ...CONFINEMENT,
    ...(permissions.includes("network") ? [] : ["--unshare-net"]),
    ...(seesFiles
      ? // The sockets of Docker and of the desktop session are under /run, and each is a way out.
        [...bind(asPermitted, ["/"]), "--tmpfs", "/run", ...bind("--ro-bind", realPaths(["/etc/resolv.conf"]))]
      : [...bind("--ro-bind", SYSTEM_PATHS.filter(existsSync)), "--tmpfs", "/tmp"]),
    ...OWN_DEVICES,
    ...bind(
      "--ro-bind",
      [...code, ...(mayWrite ? trustedCode : [])].filter((file) => !isSecret(file)),
    ),
    ...secret.flatMap(hide),
    ...(seesFiles ? bind(asPermitted, shared) : []),
    ...bind("--ro-bind", [...code, ...(mayWrite ? trustedCode.filter(isVisible) : [])].filter(isSecret)),
    ...bind("--bind", [cacheDir]),
    // A write to the empty folder that hides a secret one would seem to work, and be lost.
    ...secret.flatMap((file) => ["--remount-ro", file]),
  ];
}

/** Bubblewrap reports the signal that ended its program as a shell does, by an exit code of 128 more. */
export function signalBehind(code: number | null): NodeJS.Signals | null {
  const [name] = Object.entries(constants.signals).find(([, number]) => number + 128 === code) ?? [];
  return (name as NodeJS.Signals | undefined) ?? null;
}
