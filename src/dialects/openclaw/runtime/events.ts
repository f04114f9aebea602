import type { PluginEvent } from "../../../agent/watchers.ts";
import type { TurnEvent } from "../../../core/activity.ts";
import type { Undo } from "../../../core/scope.ts";
import type { Fields } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";
import { addCustomHook } from "../hooks.ts";
import { demand } from "../misuse.ts";
import { sessionFileOf } from "./session-entries.ts";

export interface AgentEvent {
  runId: string;
  sessionKey?: string;
  seq: number;
  ts: number;
  /** `lifecycle`, `assistant`, `thinking`, `tool`, or a plugin's own. */
  stream: string;
  data: Fields;
}

export interface EventsRuntime {
  /** Observes a typed hook or an event such as `command:new`. What the handler returns or throws changes nothing. */
  on(name: string, handler: (event: never, context: never) => unknown): Undo;
  onAgentEvent(listener: (event: AgentEvent) => unknown): Undo;
  onSessionTranscriptUpdate(
    listener: (update: { sessionFile: string; sessionKey?: string; message: unknown }) => unknown,
  ): Undo;
}

interface Progress {
  seq: number;
  text: string;
  thinking: string;
}

function translate(event: TurnEvent | PluginEvent, progress: Progress): Pick<AgentEvent, "stream" | "data"> {
  switch (event.type) {
    case "text":
    case "thinking":
      progress[event.type] += event.text;
      return {
        stream: event.type === "text" ? "assistant" : "thinking",
        data: { text: progress[event.type], delta: event.text },
      };
    case "toolStart":
      return { stream: "tool", data: { phase: "start", name: event.name, toolCallId: event.id, args: event.params } };
    case "toolEnd": {
      const { content, details, isError } = event.result;
      return {
        stream: "tool",
        data: { phase: "result", name: event.name, toolCallId: event.id, isError, result: { content, details } },
      };
    }
    case "plugin":
      return { stream: event.stream, data: event.data };
    case "error":
      return { stream: "lifecycle", data: { phase: "error", error: event.message } };
    default:
      return { stream: "lifecycle", data: { phase: event.type } };
  }
}

export function eventsRuntime(link: PluginLink): EventsRuntime {
  function on(name: string, handler: (event: never, context: never) => unknown): Undo {
    demand(typeof handler === "function", `runtime.events.on("${name}") needs a function`);
    const undos: Undo[] = [];
    const add: PluginLink["add"] = (kind, item) => {
      undos.push(link.add(kind, item));
      return undos.at(-1) as Undo;
    };
    const observe = (event: never, context: never): void => {
      (async () => handler(event, context))().catch((error: unknown) =>
        link.log.error(`An observer of ${name} failed:`, error),
      );
    };
    // First in line, so that it also sees what a later handler blocks.
    addCustomHook({ ...link, add }, name, observe, { priority: Number.MAX_SAFE_INTEGER });
    return () => {
      for (const undo of undos) undo();
    };
  }

  return {
    on,
    onAgentEvent(listener) {
      const runs = new Map<string, Progress>();
      return link.add("turnWatcher", {
        async see(event, { runId = "", sessionKey }) {
          const progress = runs.get(runId) ?? { seq: 0, text: "", thinking: "" };
          if (event.type === "end" || event.type === "error") runs.delete(runId);
          // A plugin may tell of a run that has ended, or that never was, and nothing would forget that one.
          else if (event.type !== "plugin") runs.set(runId, progress);
          await listener({ runId, sessionKey, seq: ++progress.seq, ts: Date.now(), ...translate(event, progress) });
        },
      });
    },
    onSessionTranscriptUpdate: (listener) =>
      link.add("hook", {
        name: "beforeMessageWrite",
        label: "onSessionTranscriptUpdate",
        // Last in line, so that it sees a message as it is stored.
        priority: Number.MIN_SAFE_INTEGER,
        handle(event, { sessionKey, sessionId = "", agentId }) {
          void listener({
            sessionFile: sessionFileOf(link, sessionId, agentId),
            sessionKey,
            message: (event as Fields).message,
          });
        },
      }),
  };
}
