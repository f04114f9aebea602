/** Of two values, the one that comes first in `strictestFirst`. */
const stricterOf =
  <const Value>(strictestFirst: readonly Value[]) =>
  (a: Value, b: Value): Value =>
    strictestFirst.indexOf(a) <= strictestFirst.indexOf(b) ? a : b;

export const minSecurity = stricterOf(["deny", "allowlist", "full"]);
export const maxAsk = stricterOf(["always", "on-miss", "off"]);
