import fc from "fast-check";
import { expect, test } from "vitest";
import { Retelling } from "./retelling.ts";

test("after any attempts, what follows the last notice is exactly the last answer", () => {
  const attempt = fc.array(fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: 3 }), {
    maxLength: 4,
  });
  const property = fc.property(fc.array(attempt, { minLength: 1, maxLength: 4 }), (attempts) => {
    let read = "";
    const retelling = new Retelling(({ text }) => (read += text));
    for (const pieces of attempts) {
      retelling.startAttempt();
      for (const text of pieces) retelling.add({ type: "text", text });
    }
    retelling.finish();
    expect(read.split("starts again.]\n\n").at(-1)).toBe(attempts.at(-1).join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
