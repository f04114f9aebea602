import fc from "fast-check";
import { expect, test } from "vitest";
import { heartbeatSettings, millisecondsOf } from "./settings.ts";

test("an interval is the sum of its parts, in any letter case, and a bare number is minutes", () => {
  const property = fc.property(
    fc.nat(99),
    fc.nat(99),
    fc.nat(999),
    fc.constantFrom("", " "),
    (hours, minutes, ms, gap) => {
      expect(millisecondsOf([`${hours}H`, `${minutes}m`, `${ms}ms`].join(gap))).toBe(
        (hours * 60 + minutes) * 60_000 + ms,
      );
      expect(millisecondsOf(String(minutes))).toBe(minutes * 60_000);
    },
  );
  fc.assert(property, { seed: 6 });
});

test.each(["soon", "5 weeks", "-5m", "30d"])("the interval %s is refused", (every) => {
  expect(() => heartbeatSettings({ agents: { defaults: { heartbeat: { every } } } })).toThrow(/must be a duration/);
});
