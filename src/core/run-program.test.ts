import { expect, test } from "vitest";
import { runProgram } from "./run-program.ts";

const sh = (script, options = {}) => runProgram("sh", ["-c", script], { timeoutMs: 30_000, ...options });

test("gives the output of both streams and the exit code", async () => {
  const result = await sh("cat; echo oops >&2; exit 3", { input: "héllo" });
  expect(result).toMatchObject({ stdout: "héllo", stderr: "oops\n", code: 3 });
  expect(result.stopped).toBeUndefined();
});

test("names a program that is missing", async () => {
  await expect(runProgram("no-such-program", [], { timeoutMs: 1000 })).rejects.toThrow(
    /"no-such-program" was not found/,
  );
});

test("an abort ends descendants that ignore SIGTERM", async () => {
  const stop = new AbortController();
  const result = await sh("trap '' TERM; sleep 60 & echo $!; wait", {
    signal: stop.signal,
    onOutput: () => stop.abort(),
  });
  expect(result.stopped).toBe("aborted");
  const state = async () => (await sh(`ps -o stat= -p ${result.stdout}`)).stdout.trim();
  await expect.poll(state).toMatch(/^(Z.*)?$/);
});

test("stops at the deadline, and after silence", async () => {
  expect((await sh("sleep 60", { timeoutMs: 30 })).stopped).toBe("timeout");
  expect((await sh("sleep 60", { idleTimeoutMs: 30 })).stopped).toBe("idle");
});

test("too much output stops the program, or is cut off", async () => {
  expect(await sh("yes", { maxOutputBytes: 4 })).toMatchObject({ stdout: "y\ny\n", stopped: "overflow" });
  const cut = await sh("printf aéé", { maxOutputBytes: 4, onOverflow: "truncate" });
  expect(cut).toMatchObject({ stdout: "aé", code: 0, stdoutTruncatedBytes: expect.any(Number) });
});
