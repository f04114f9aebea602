import fs from "node:fs";
import path from "node:path";
import { Problem } from "../../../core/errors.ts";
import { type Fields, isThenable, valueAt } from "../../../core/values.ts";
import { denial, type Permission } from "../permissions.ts";
import type { Restrictions } from "../rpc/protocol.ts";
import { type Action, replaceFunctions } from "./patch.ts";

// Node's permission model refuses some things that a plugin has every right to do, and never says what is missing.

const DENIALS: Record<string, [Permission, string]> = {
  FileSystemRead: ["file-read", "read"],
  FileSystemWrite: ["file-write", "write"],
};

export function smoothFileCalls(restrictions: Restrictions, cacheDir: string): void {
  explainDenials(restrictions);
  mendDescriptorCalls();
  if (restrictions.permissions.includes("file-write")) letWorkspacesBeEnsured(restrictions, cacheDir);
}

function explainDenials({ pluginId, permissions }: Restrictions): void {
  const explain = (error: unknown): unknown => {
    const { code, permission: kind, resource } = (error ?? {}) as Fields;
    const [permission, verb] = (code === "ERR_ACCESS_DENIED" && DENIALS[String(kind)]) || [];
    if (!permission) return error;
    const action = `${verb} ${resource || "this file"}`;
    return permissions.includes(permission)
      ? new Problem("REFUSED", `Plugin "${pluginId}" may not ${action}: "${permission}" does not reach it.`)
      : denial(pluginId, permission, action);
  };
  const explaining = (action: Action): Action =>
    new Proxy(action, {
      apply(target, self, args: unknown[]) {
        const callback = args.at(-1);
        const told = (error: unknown, ...rest: unknown[]): unknown => (callback as Action)(explain(error), ...rest);
        try {
          const result = Reflect.apply(target, self, typeof callback === "function" ? args.with(-1, told) : args);
          return isThenable(result) ? result.then(undefined, (error) => Promise.reject(explain(error))) : result;
        } catch (error) {
          throw explain(error);
        }
      },
    });
  // A watcher's last argument is a listener, whose identity matters.
  replaceFunctions([fs, fs.promises], /^(?!.*watch|promises)[a-z]/, explaining);
}

/**
 * Node refuses `fsync`, `fchmod` and their like, since it cannot tell which file a descriptor is. Every atomic write
 * uses them, so they go by the name under which the file was opened, and Node checks that.
 */
function mendDescriptorCalls(): void {
  const names = new Map<unknown, fs.PathLike>();
  replaceFunctions([fs], /^openSync$/, (open) => (file, ...rest) => {
    const fd = open(file, ...rest);
    names.set(fd, file as fs.PathLike);
    return fd;
  });
  replaceFunctions([fs], /^open$/, (open) => (file, ...rest) => {
    const done = rest.pop() as Action;
    open(file, ...rest, (error: unknown, fd: unknown) => {
      if (!error) names.set(fd, file as fs.PathLike);
      done(error, fd);
    });
  });
  replaceFunctions([fs], /^close(?:Sync)?$/, (close) => (fd, ...rest) => {
    names.delete(fd);
    return close(fd, ...rest);
  });

  const byName =
    (refuse: Action, call: string) =>
    (fd: unknown, ...rest: unknown[]) => {
      const file = names.get(fd);
      if (file === undefined) return refuse(fd, ...rest);
      if (!call.includes("sync")) return ((fs as Fields)[call.slice(1)] as Action)(file, ...rest);
      // Only a file handle can flush, and that takes a promise. So `fsyncSync` starts the flush, and cannot wait for it.
      const [done = () => {}] = rest as [Action?];
      flush(file).then(() => done(null), done);
      return undefined;
    };
  replaceFunctions([fs], /^f(?:sync|datasync|chmod|chown|utimes)(?:Sync)?$/, byName);
}

async function flush(file: fs.PathLike): Promise<void> {
  const handle = await fs.promises.open(file, fs.constants.O_WRONLY).catch(() => fs.promises.open(file, "r"));
  await handle.sync().finally(() => handle.close());
}

/** Plugins make sure of a workspace before writing in it, and Node refuses that for a folder that it allows in part. */
function letWorkspacesBeEnsured({ workspaces }: Restrictions, existingDir: string): void {
  replaceFunctions([fs, fs.promises], /^mkdir/, (mkdir) => (dir, options, ...rest) => {
    const isThere =
      typeof dir === "string" && valueAt(options, ["recursive"]) && workspaces.includes(path.resolve(dir));
    return mkdir(isThere ? existingDir : dir, options, ...rest);
  });
}
