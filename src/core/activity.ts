import { EventEmitter } from "node:events";
import type { Caller } from "./caller.ts";
import type { ToolResultMessage } from "./messages.ts";
import type { Fields } from "./values.ts";

/** One thing that happened during a turn: a line of its trace. */
export interface Step {
  runId: string;
  sessionKey: string;
  kind: "turn" | "hook" | "model" | "tool" | "command";
  name: string;
  plugin: string;
  startedAt: number;
  durationMs: number;
  outcome: "ok" | "changed" | "blocked" | "failed";
  /** What it changed, or why it was blocked or failed. */
  detail?: string;
}

/** What a turn does, as it does it. */
export type TurnEvent =
  | { type: "start" | "end" }
  | { type: "text" | "thinking"; text: string }
  | { type: "toolStart"; id: string; name: string; params: Fields }
  | { type: "toolEnd"; id: string; name: string; result: ToolResultMessage }
  | { type: "error"; message: string };

/** What the gateway is doing, for those who watch it. */
export class Activity extends EventEmitter<{
  step: [Step];
  /** The gateway has begun to stop, and is letting what is in flight finish. */
  stopping: [];
  turn: [event: TurnEvent, caller: Caller];
  /** An event for every signed-in WebSocket client. */
  broadcast: [event: string, payload: unknown];
}> {
  /** Starts timing a step. Outside a turn, or when nobody listens, it returns nothing and costs nothing. */
  begin(
    { runId, sessionKey }: { runId?: string; sessionKey?: string },
    kind: Step["kind"],
    name: string,
    plugin: string,
  ): ((outcome: Step["outcome"], detail?: string) => void) | undefined {
    if (!runId || !sessionKey || this.listenerCount("step") === 0) return undefined;
    const [startedAt, clock] = [Date.now(), performance.now()];
    return (outcome, detail) => {
      const durationMs = performance.now() - clock;
      this.emit("step", { runId, sessionKey, kind, name, plugin, startedAt, durationMs, outcome, detail });
    };
  }
}
