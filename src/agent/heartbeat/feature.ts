import * as v from "valibot";
import { parseInput } from "../../core/input.ts";
import type { Undo } from "../../core/scope.ts";
import type { Host } from "../../host/host.ts";
import { listAgents, locateSession } from "../agents.ts";
import { enqueueSystemEvent } from "../system-events.ts";
import { heartbeatSettings, millisecondsOf } from "./settings.ts";

const beats = () => import("./beats.ts");

export function addHeartbeats(host: Host): void {
  const timers = new Map<string, { everyMs: number; cancel: Undo }>();
  let stopListening: Undo | undefined;

  /** A timer whose interval did not change keeps running, so that edits to the config do not put a beat off. */
  function keepTimers(wanted: Map<string, number>): void {
    for (const [agentId, { everyMs, cancel }] of timers) {
      if (wanted.get(agentId) === everyMs) continue;
      cancel();
      timers.delete(agentId);
    }
    for (const [agentId, everyMs] of wanted) {
      if (everyMs === 0 || timers.has(agentId)) continue;
      const beat = async (): Promise<unknown> => (await beats()).runHeartbeat(host, { agentId, isScheduled: true });
      timers.set(agentId, { everyMs, cancel: host.cluster.every(`heartbeat ${agentId}`, everyMs, beat) });
    }
  }

  function schedule(): void {
    const config = host.config.current;
    keepTimers(new Map(listAgents(config).map(({ id }) => [id, millisecondsOf(heartbeatSettings(config, id).every)])));
  }

  host.scope.add("service", {
    id: "heartbeat",
    start() {
      schedule();
      stopListening = host.config.onChange(schedule);
    },
    stop() {
      stopListening?.();
      keepTimers(new Map());
    },
  });

  host.scope.add("method", {
    name: "wake",
    async handle(params) {
      const schema = v.object({
        text: v.pipe(v.string(), v.trim(), v.minLength(1)),
        mode: v.optional(v.picklist(["now", "next-heartbeat"]), "now"),
        sessionKey: v.optional(v.string()),
      });
      const { text, mode, sessionKey } = parseInput(schema, params, "The request");
      const target = locateSession(host.config.current, sessionKey ?? heartbeatSettings(host.config.current).session);
      await enqueueSystemEvent(host, target.sessionKey, text);
      if (mode === "now") (await beats()).requestHeartbeat(host, target);
      return { ok: true };
    },
  });
}
