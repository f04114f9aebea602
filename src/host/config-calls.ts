import type { ConfigChange } from "../config/changes.ts";
import type { Asker } from "./plugin-calls.ts";

/** Validates the changes, and makes them in the file and in the live config. */
export function edit({ host }: Asker, changes: ConfigChange[]): Promise<void> {
  return host.config.edit(changes);
}
