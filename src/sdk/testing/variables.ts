import type { Undo } from "../../core/scope.ts";

/** A host sets these for its plugins. */
const HOST_VARIABLES = ["OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_GATEWAY_PORT"];

const holders = new Set<object>();
let original: NodeJS.ProcessEnv = {};

/** Returns the undo of what a host does to the environment. Where hosts overlap, the last to close puts it back. */
export function keepVariables(): Undo {
  const holder = {};
  if (holders.size === 0) original = { ...process.env };
  holders.add(holder);
  return () => {
    if (!holders.delete(holder) || holders.size > 0) return;
    for (const name of HOST_VARIABLES) {
      if (original[name] === undefined) delete process.env[name];
      else process.env[name] = original[name];
    }
  };
}
