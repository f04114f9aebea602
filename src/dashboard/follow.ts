import type { Step } from "../core/activity.ts";
import type { LogEntry } from "../core/log.ts";
import type { Undo } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { MethodCall } from "../gateway/endpoints.ts";
import type { Host } from "../host/host.ts";
import { type LogFilter, LogReader } from "../logs/read.ts";

type Topic = "activity" | "logs";

/** What one client follows, until it leaves. */
const followedBy = memoize((departure: AbortSignal) => {
  const undos = new Map<Topic, Undo>();
  departure.addEventListener("abort", () => {
    for (const undo of undos.values()) undo();
  });
  return undos;
});

export function unfollow({ signal }: MethodCall, topic: Topic): void {
  followedBy(signal).get(topic)?.();
  followedBy(signal).delete(topic);
}

function follow(call: MethodCall, topic: Topic, start: () => Undo): void {
  unfollow(call, topic);
  if (!call.signal.aborted) followedBy(call.signal).set(topic, start());
}

/** Sends this client `trace.step` and `config.changed`. */
export function followActivity({ activity, config }: Host, call: MethodCall): void {
  const tell = ({ runId, sessionKey, kind }: Step): void => call.emit("trace.step", { runId, sessionKey, kind });
  follow(call, "activity", () => {
    activity.on("step", tell);
    const stopTelling = config.onChange(() => call.emit("config.changed", {}));
    return () => {
      activity.off("step", tell);
      stopTelling();
    };
  });
}

/** The latest entries. Each one after them reaches this client as the event `log`. */
export function followLog({ paths }: Host, call: MethodCall, filter: LogFilter, limit: number): LogEntry[] {
  const reader = new LogReader(paths, filter);
  const entries = reader.read().slice(-limit);
  let tell = (entry: LogEntry): void => void entries.push(entry);
  follow(call, "logs", () => reader.follow((entry) => tell(entry)));
  tell = (entry) => call.emit("log", entry);
  return entries;
}
