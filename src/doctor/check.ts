import type { Awaitable } from "../core/values.ts";
import type { Host } from "../host/host.ts";

export interface Finding {
  /** An `error` keeps something from working. A `warning` may, or was the user's own choice. */
  level: "error" | "warning";
  /** The plugin that it is about, if one. `plugins doctor` shows only these. */
  plugin?: string;
  /** What is wrong and, unless `fix` does, what to do about it. */
  problem: string;
  fix?: string;
  /** What `--fix` runs. Offer it only where nothing is lost and nobody gains access. */
  repair?(): Promise<void>;
}

/** The host's plugins are loaded when a check runs, though their services may not be running. */
export type Check = (host: Host) => Awaitable<Finding[]>;
