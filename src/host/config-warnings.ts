import { findIneffective } from "../config/ineffective.ts";
import { formatPath } from "../config/key-path.ts";
import type { Host } from "./host.ts";
import { SETTINGS } from "./settings.ts";

/** One line, without the line numbers that would take a second parse of the file. A change brings only what is new. */
export function warnOfIneffective({ config, log }: Host): void {
  let known: string[] = [];
  function check(): void {
    const keys = findIneffective(config.current, SETTINGS).map(({ path }) => formatPath(path));
    const fresh = keys.filter((key) => !known.includes(key)).join(", ");
    known = keys;
    if (fresh) log.logger("config").warn(`Not followed as written: ${fresh}. "pulseclaw config validate" says more.`);
  }
  check();
  config.onChange(check);
}
