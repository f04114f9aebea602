import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens, startOfRecent } from "./budget.ts";

const text = fc.string({ maxLength: 200, unit: "grapheme" });
const turn = fc.tuple(text, fc.array(fc.array(text, { minLength: 1, maxLength: 3 }), { maxLength: 3 }));

function transcriptOf(turns) {
  let calls = 0;
  return turns.flatMap(([question, rounds]) => [
    { role: "user", content: question },
    ...rounds.flatMap((results) => {
      const ids = results.map(() => `call-${calls++}`);
      return [
        { role: "assistant", content: ids.map((id) => ({ type: "toolCall", id, name: "look", arguments: {} })) },
        ...ids.map((toolCallId, at) => ({
          role: "toolResult",
          toolCallId,
          content: [{ type: "text", text: results[at] }],
        })),
      ];
    }),
    { role: "assistant", content: [{ type: "text", text: "Done." }] },
  ]);
}

test("the recent turns are as many as fit, and every tool result in them has its call", () => {
  const property = fc.property(fc.array(turn), fc.nat(1500), (turns, budget) => {
    const messages = transcriptOf(turns);
    const start = startOfRecent(messages, budget);
    const kept = messages.slice(start);
    expect(estimateTokens(kept)).toBeLessThanOrEqual(budget);
    const called = kept.flatMap(({ role, content }) =>
      role === "assistant" ? content.flatMap(({ id }) => id ?? []) : [],
    );
    expect(kept.flatMap(({ toolCallId }) => toolCallId ?? [])).toEqual(called);
    const turnBefore = messages.slice(0, start).findLastIndex(({ role }) => role === "user");
    if (turnBefore >= 0) expect(estimateTokens(messages.slice(turnBefore))).toBeGreaterThan(budget);
  });
  fc.assert(property, { seed: 6 });
});
