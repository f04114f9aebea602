import fc from "fast-check";

export const RUNS = { seed: 1, numRuns: 500 };

export const holds = (...parts) => fc.assert(fc.property(...parts), RUNS);

/** Text made of the pieces that a parser looks for. */
export const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16, size: "max" });

/** `sample`, with any part of it left out or replaced by a value of another kind. */
export function damaged(sample) {
  const junk = fc.constantFrom(undefined, null, true, -1, 1e99, "", "x", [], [null], {});
  const kept = Array.isArray(sample)
    ? fc.tuple(...sample.map(damaged))
    : sample?.constructor === Object
      ? fc.record(Object.fromEntries(Object.entries(sample).map(([key, value]) => [key, damaged(value)])))
      : fc.constant(sample);
  return fc.oneof({ weight: 12, arbitrary: kept }, { weight: 1, arbitrary: junk });
}
