import { expect, test } from "vitest";
import { StallJudge } from "./stall.ts";

/** The verdicts on a process that makes no progress, one for each beat. */
function verdicts(beats, threadAt) {
  const judge = new StallJudge(8);
  judge.look("same", () => undefined);
  return Array.from({ length: beats }, (_, beat) => judge.look("same", () => threadAt(beat)));
}

test.each([
  ["a loop", (beat) => ({ state: "R", cpuMs: beat * 1000 }), 6],
  ["a loop with a third of a core", (beat) => ({ state: "R", cpuMs: beat * 330 }), 6],
  ["a synchronous call", () => ({ state: "S", cpuMs: 0 }), 8],
  ["silence, where the kernel tells nothing,", () => undefined, 8],
])("%s is a stall", (_, threadAt, beats) => {
  expect(verdicts(10, threadAt).findIndex(Boolean) + 1).toBe(beats);
});

test.each([
  ["starved", (beat) => ({ state: "R", cpuMs: beat * 10 })],
  ["stopped", () => ({ state: "T", cpuMs: 0 })],
  ["swapping", () => ({ state: "D", cpuMs: 0 })],
])("a %s process is not blamed", (_, threadAt) => {
  expect(verdicts(60, threadAt).filter(Boolean)).toEqual([]);
});

test("any progress starts the count again", () => {
  const judge = new StallJudge(8);
  const looks = Array.from({ length: 60 }, (_, beat) =>
    judge.look(Math.floor(beat / 5), () => ({ state: "R", cpuMs: beat * 1000 })),
  );
  expect(looks.filter(Boolean)).toEqual([]);
});
