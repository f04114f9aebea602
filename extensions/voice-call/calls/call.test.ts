import fc from "fast-check";
import { expect, test } from "vitest";
import { advance } from "./call.ts";

const ORDER = ["initiated", "ringing", "active", "ended"];

const change = fc.oneof(
  fc.record({ type: fc.constantFrom("dialled", "ringing", "answered"), providerCallId: fc.constantFrom("a", "b") }),
  fc.record({ type: fc.constant("remark"), speaker: fc.constant("user"), text: fc.string() }),
  fc.record({ type: fc.constant("ended"), reason: fc.constantFrom("completed", "busy") }),
);

test("in any order of events a call only moves forward, is answered once and stays ended", () => {
  const property = fc.property(fc.array(change, { maxLength: 20 }), (changes) => {
    let call = { state: "initiated", transcript: [] };
    for (const [now, each] of changes.entries()) {
      const next = advance(call, each, now);
      expect(ORDER.indexOf(next.state)).toBeGreaterThanOrEqual(ORDER.indexOf(call.state));
      if (call.state === "ended") expect(next).toBe(call);
      if (call.answeredAt !== undefined) expect(next.answeredAt).toBe(call.answeredAt);
      if (each.type !== "remark") expect(advance(next, each, now + 1)).toBe(next);
      call = next;
    }
  });
  fc.assert(property, { seed: 1 });
});
