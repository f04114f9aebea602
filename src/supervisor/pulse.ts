import { existsSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import path from "node:path";

/**
 * The pulse is a nameless file that the gateway writes and its supervisor reads. It says whose code is running at
 * this instant, so it can still be read when the gateway is stuck or dead.
 */
export interface Pulse {
  /** Goes up for as long as the gateway is well. */
  beat: number;
  /** The id of the plugin whose code is running, or nothing. */
  running: string;
  /** That plugin has not finished loading. */
  isAtLoad: boolean;
}

/** What the supervisor tells a gateway of the one before it. */
export interface Incident {
  plugin: string;
  /** Reads like `stalled for 6 s in a loop`. */
  what: string;
  isAtLoad: boolean;
}

/** What a gateway is started with. */
export interface Handover {
  supervisorPid: number;
  incident?: Incident;
}

export const PULSE_FD = 3;

const BEAT_BYTES = 4;
const PULSE_BYTES = 1024;

export function createPulseFile(): number {
  const folder = existsSync("/dev/shm") ? "/dev/shm" : process.getBuiltinModule("node:os").tmpdir();
  const file = path.join(folder, `pulseclaw-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const fd = openSync(file, "wx+", 0o600);
  unlinkSync(file);
  return fd;
}

export function readPulse(fd: number): Pulse {
  const bytes = Buffer.alloc(PULSE_BYTES);
  readSync(fd, bytes, 0, PULSE_BYTES - 1, 0);
  const [running = "", phase] = bytes.toString("utf8", BEAT_BYTES).split("\0");
  return { beat: bytes.readUInt32LE(), running, isAtLoad: phase === "loading" };
}

export function writeBeat(beat: number): void {
  writeSync(PULSE_FD, Uint32Array.of(beat), 0, BEAT_BYTES, 0);
}

export function writeRunning(pluginId: string, isAtLoad: boolean): void {
  writeSync(PULSE_FD, `${pluginId}\0${isAtLoad ? "loading" : ""}\0`, BEAT_BYTES);
}
