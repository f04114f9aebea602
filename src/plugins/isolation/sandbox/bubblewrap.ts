import { execFile } from "node:child_process";
import { constants } from "node:os";
import { lazy } from "../../../core/values.ts";
import { FILTER_FD } from "../rpc/protocol.ts";
import type { FileAccess } from "./file-access.ts";
import { linkBan } from "./link-ban.ts";
import { mountsFor, OWN_DEVICES } from "./mounts.ts";

const SANDBOX_PROGRAM = "bwrap";
/** Bubblewrap, and the init process that it starts, stand between the gateway and the plugin's process. */
export const SANDBOX_DEPTH = 2;

const CONFINEMENT = ["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--die-with-parent", "--cap-drop", "ALL"];

/** Whether bubblewrap is installed and allowed to work, which in a container it often is not. */
export const hasSandbox: () => Promise<boolean> = lazy(
  () =>
    new Promise((resolve) => {
      const trial = [...CONFINEMENT, "--unshare-net", "--ro-bind", "/", "/", ...OWN_DEVICES, "true"];
      execFile(SANDBOX_PROGRAM, trial, (error) => resolve(error === null));
    }),
);

export function inSandbox(access: FileAccess, command: string[]): { command: string[]; filter?: Buffer } {
  const filter = access.permissions.includes("file-write") ? linkBan() : undefined;
  const options = [
    ...CONFINEMENT,
    ...(access.permissions.includes("network") ? [] : ["--unshare-net"]),
    ...(filter ? ["--seccomp", String(FILTER_FD)] : []),
    ...mountsFor(access),
  ];
  return { command: [SANDBOX_PROGRAM, ...options, "--", ...command], filter };
}

/** Bubblewrap reports the signal that ended its program as a shell does, by an exit code of 128 more. */
export function signalBehind(code: number | null): NodeJS.Signals | null {
  const [name] = Object.entries(constants.signals).find(([, number]) => number + 128 === code) ?? [];
  return (name as NodeJS.Signals | undefined) ?? null;
}
