import { ownsStream } from "../../agent/watchers.ts";
import { type Awaitable, attempt, isRecord, lazy } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import { demand } from "./misuse.ts";
import { type AgentEvent, eventsRuntime } from "./runtime/events.ts";

/** Notes under an id that no run has would otherwise stay for ever. */
const MOST_RUNS = 1000;

interface Slot {
  runId: string;
  namespace: string;
}

type Emitted = { emitted: true; stream: string } | { emitted: false; reason: string };

interface Subscription {
  id: string;
  streams?: string[];
  handle(
    event: AgentEvent,
    notes: {
      getRunContext(namespace: string): unknown;
      setRunContext(namespace: string, value: unknown): void;
      clearRunContext(namespace?: string): void;
    },
  ): Awaitable<unknown>;
}

/** A plugin's own notes on a run, which go when the run has ended and its subscribers have heard so. */
export interface RunContextRegistrars {
  setRunContext(note: Slot & { value?: unknown; unset?: boolean }): boolean;
  getRunContext(slot: Slot): unknown;
  clearRunContext(slot: { runId: string; namespace?: string }): void;
  registerAgentEventSubscription(subscription: Subscription): void;
  /** Tells every plugin's subscribers, on a stream that is named after this plugin. */
  emitAgentEvent(event: Pick<AgentEvent, "runId" | "sessionKey" | "stream"> & { data: unknown }): Emitted;
}

export function runContextRegistrars(link: PluginLink): RunContextRegistrars {
  const runs = new Map<string, Map<string, unknown>>();
  const subscriptions: Subscription[] = [];

  async function tell(event: AgentEvent): Promise<void> {
    const { runId, stream, data } = event;
    const notes: Parameters<Subscription["handle"]>[1] = {
      getRunContext: (namespace) => getRunContext({ runId, namespace }),
      setRunContext: (namespace, value) => void setRunContext({ runId, namespace, value }),
      clearRunContext: (namespace) => clearRunContext({ runId, namespace }),
    };
    try {
      const interested = subscriptions.filter(({ streams }) => !streams?.length || streams.includes(stream));
      await Promise.all(interested.map(async (subscription) => subscription.handle(event, notes)));
    } finally {
      if (stream === "lifecycle" && data.phase !== "start") runs.delete(runId);
    }
  }
  const listen = lazy(() => eventsRuntime(link).onAgentEvent(tell));

  const getRunContext = ({ runId, namespace }: Slot): unknown => structuredClone(runs.get(runId)?.get(namespace));

  function clearRunContext({ runId, namespace }: { runId: string; namespace?: string }): void {
    if (namespace) runs.get(runId)?.delete(namespace);
    else runs.delete(runId);
  }

  const setRunContext: RunContextRegistrars["setRunContext"] = ({ runId, namespace, value, unset }) => {
    if (!runId || !namespace) return false;
    listen();
    runs.set(runId, (runs.get(runId) ?? new Map()).set(namespace, unset ? undefined : structuredClone(value)));
    if (runs.size > MOST_RUNS) runs.delete(String(runs.keys().next().value));
    return true;
  };

  return {
    ...{ getRunContext, setRunContext, clearRunContext },
    registerAgentEventSubscription(subscription) {
      demand(typeof subscription?.handle === "function", "api.registerAgentEventSubscription needs a handle function");
      subscriptions.push(subscription);
      listen();
    },
    emitAgentEvent({ runId, sessionKey, stream, data: given }) {
      const { id } = link.plugin;
      const value: unknown = attempt(() => JSON.parse(JSON.stringify(given)));
      if (!runId) return { emitted: false, reason: "It has no runId." };
      if (!ownsStream(id, stream)) return { emitted: false, reason: `Its stream must be "${id}" or "${id}.NAME".` };
      if (value === undefined) return { emitted: false, reason: "Its data is not JSON." };
      const data = isRecord(value) ? value : { value };
      link.host.agent.announce({ runId, sessionKey }, { stream, data }).catch(link.log.error);
      return { emitted: true, stream };
    },
  };
}
