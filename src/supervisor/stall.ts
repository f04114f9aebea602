import { readFileSync } from "node:fs";

export const BEAT_MS = 1000;

/** Beats that a process may miss while it computes. */
const SPINNING_BEATS = 6;
/** A process that got less CPU time than this in all those beats was kept waiting by the machine. */
const SPINNING_CPU_MS = 1000;
const MS_PER_TICK = 10;

export interface ThreadState {
  /** As in `ps`: `R` runs or wants to, `S` sleeps, `D` waits for the disk, `T` is stopped. */
  state: string;
  cpuMs: number;
}

/**
 * Tells a stuck process from an unlucky one. It counts looks and not time, so a machine that slept blames nobody,
 * and it asks the kernel whether the process had its chance to run.
 */
export class StallJudge {
  readonly #blockedBeats: number;
  #progress: unknown;
  #missed = 0;
  #blocked = 0;
  #cpuMsAtFirstMiss?: number;

  /** `blockedBeats` is how long the process may sleep in a synchronous call, such as `execSync`. */
  constructor(blockedBeats: number) {
    this.#blockedBeats = blockedBeats;
  }

  /** Call once a beat, with any value that changes while the process is well. Answers what is wrong, if anything. */
  look(progress: unknown, readThread: () => ThreadState | undefined): string | undefined {
    if (progress !== this.#progress) {
      this.#progress = progress;
      this.#missed = this.#blocked = 0;
      this.#cpuMsAtFirstMiss = undefined;
      return undefined;
    }
    this.#missed++;
    const thread = readThread();
    if (!thread) return this.#missed >= this.#blockedBeats ? `stalled for ${this.#missed} s` : undefined;
    this.#cpuMsAtFirstMiss ??= thread.cpuMs;
    if (thread.state === "S" && ++this.#blocked >= this.#blockedBeats) {
      return `stalled for ${this.#missed} s in a synchronous call`;
    }
    const hasSpun = thread.state === "R" && thread.cpuMs - this.#cpuMsAtFirstMiss >= SPINNING_CPU_MS;
    return hasSpun && this.#missed >= SPINNING_BEATS ? `stalled for ${this.#missed} s in a loop` : undefined;
  }
}

/** What Linux knows of a process's main thread, or of its descendant's, `depth` first children down. */
export function readMainThread(pid: number | undefined, depth = 0): ThreadState | undefined {
  try {
    const read = (name: string): string => readFileSync(`/proc/${pid}/task/${pid}/${name}`, "utf8");
    if (depth > 0) return readMainThread(Number.parseInt(read("children"), 10), depth - 1);
    const stat = read("stat");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0] ?? "", cpuMs: (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK };
  } catch {
    return undefined;
  }
}
