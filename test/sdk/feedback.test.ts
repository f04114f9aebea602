import { normalizeLegacyDmAliases, resolveChannelDmAccess } from "openclaw/plugin-sdk/channel-config-helpers";
import { createStatusReactionController } from "openclaw/plugin-sdk/channel-feedback";
import {
  createArmableStallWatchdog,
  createChannelRunQueue,
  createDraftStreamLoop,
  createFinalizableDraftLifecycle,
} from "openclaw/plugin-sdk/channel-lifecycle";
import { normalizeCommandBody } from "openclaw/plugin-sdk/command-auth";
import { afterEach, beforeEach, expect, test, vi } from "vitest";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test("a draft sends only its latest text, no faster than the throttle, and keeps what was not taken", async () => {
  const sent = [];
  const sendOrEditStreamMessage = async (text) => sent.push(text) !== 2;
  const draft = createDraftStreamLoop({ throttleMs: 1000, isStopped: () => false, sendOrEditStreamMessage });
  draft.update("a");
  await pass(10);
  draft.update("ab");
  draft.update("abc");
  await pass(900);
  expect(sent).toEqual(["a"]);
  await pass(100);
  await draft.flush();
  await draft.flush();
  expect(sent).toEqual(["a", "abc", "abc"]);
});

test("clearing a draft deletes the message that its first edit is still making", async () => {
  const deleted = [];
  let id;
  const draft = createFinalizableDraftLifecycle({
    throttleMs: 0,
    state: { stopped: false, final: false },
    sendOrEditStreamMessage: () => after(100).then(() => (id = "m1")),
    readMessageId: () => id,
    clearMessageId: () => (id = undefined),
    isValidMessageId: (value) => typeof value === "string",
    deleteMessage: async (value) => deleted.push(value),
    warnPrefix: "draft",
  });
  draft.update("a");
  await pass(10);
  await Promise.all([draft.clear(), pass(100)]);
  expect([deleted, id]).toEqual([["m1"], undefined]);
});

test("status reactions skip short steps, show a stall, and leave one reaction at the end", async () => {
  const calls = [];
  const adapter = {
    setReaction: async (it) => calls.push(`+${it}`),
    removeReaction: async (it) => calls.push(`-${it}`),
  };
  const emojis = { web: "web", stallSoft: "slow", done: "done" };
  const status = createStatusReactionController({ enabled: true, adapter, initialEmoji: "seen", emojis });
  status.setQueued();
  status.setThinking();
  status.setTool("web_search");
  await pass(11_000);
  await status.setDone();
  status.setThinking();
  await pass(60_000);
  expect(calls.join(" ")).toBe("+seen +web -seen +slow -web +done -slow");
});

test("a watchdog fires once, counted from the last sign of life", async () => {
  const onTimeout = vi.fn();
  const dog = createArmableStallWatchdog({ label: "line", timeoutMs: 1000, onTimeout, runtime: { error() {} } });
  dog.arm();
  await pass(900);
  dog.touch();
  await pass(900);
  expect(onTimeout).not.toHaveBeenCalled();
  await pass(5000);
  expect(onTimeout.mock.calls).toEqual([[{ idleMs: 1000, timeoutMs: 1000 }]]);
});

test("a run queue keeps a key's order, counts its runs and drops what waits when the account stops", async () => {
  const [done, counts, stop] = [[], [], new AbortController()];
  const queue = createChannelRunQueue({ abortSignal: stop.signal, setStatus: (it) => counts.push(it.activeRuns) });
  for (const name of ["a", "b", "c"]) queue.enqueue("chat", () => after(100).then(() => done.push(name)));
  await pass(150);
  stop.abort();
  await pass(500);
  expect([done, counts]).toEqual([
    ["a", "b"],
    [0, 1, 0, 1],
  ]);
});

test("older keys for direct messages are read, and moved unless they disagree", () => {
  const entry = { allowFrom: ["ann"], dm: { policy: "allowlist", allowFrom: ["*"] } };
  const access = resolveChannelDmAccess({ account: entry, parent: { dmPolicy: "open" } });
  expect(access).toEqual({ dmPolicy: "allowlist", allowFrom: ["ann"] });
  const moved = normalizeLegacyDmAliases({ entry, pathPrefix: "channels.x", changes: [] }).entry;
  expect(moved).toEqual({ dmPolicy: "allowlist", allowFrom: ["ann"], dm: { allowFrom: ["*"] } });
});

test.each([
  [" /Think: high ", "/think high"],
  ["/new@OurBot", "/new"],
  ["/new@otherbot now", "/new@otherbot now"],
  ["/usr/bin is full", "/usr/bin is full"],
])("the command %j reads as %j", (text, command) => {
  expect(normalizeCommandBody(text, { botUsername: "ourbot" })).toBe(command);
});
