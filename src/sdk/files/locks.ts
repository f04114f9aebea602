import { withFileLock as withLock } from "../../core/file-lock.ts";

/** Runs `task` while no other task, in any process, holds the lock on `file`. The gateway's own waits apply. */
export const withFileLock = <T>(file: string, _waits: unknown, task: () => Promise<T>): Promise<T> =>
  withLock(file, task);
