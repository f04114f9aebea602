import { Problem } from "../../core/errors.ts";

/** Stops a registration that could never work. `needs` reads like `api.registerTool needs a name`. */
export function demand(isMet: unknown, needs: string): asserts isMet {
  if (!isMet) throw new Problem("PLUGIN_INVALID", `${needs}.`);
}
