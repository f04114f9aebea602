import { mkdir, mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import type { Paths } from "../config/paths.ts";
import { lockStateFolder } from "./folder-lock.ts";

export const SCRATCH_PREFIX = ".scratch-";

/** Runs `work` with a private folder inside `parent`, from which a file can be moved into place in one step. */
export async function withScratch<T>(parent: string, work: (scratch: string) => Promise<T>): Promise<T> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const scratch = await mkdtemp(path.join(parent, SCRATCH_PREFIX));
  return work(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
}

/** The same in the state folder, while no gateway runs or can start there. */
export function whileStopped<T>(paths: Paths, work: (scratch: string) => Promise<T>): Promise<T> {
  const unlock = lockStateFolder(paths, { fix: 'Stop it first, with "pulseclaw gateway stop".' });
  return withScratch(paths.stateDir, work).finally(unlock);
}
