import type { Caller } from "../../../core/caller.ts";
import { currentScope, type Undo } from "../../../core/scope.ts";
import { type Awaitable, lazy, randomId, valueAt } from "../../../core/values.ts";
import type { SessionAction } from "../../../plugins/session-actions.ts";
import type { PluginLink } from "../../link.ts";
import type { OpenClawPluginApi, PluginHookHandler } from "../api-types.ts";
import { addTypedHook } from "../hooks.ts";
import { demand } from "../misuse.ts";
import { type RunContextRegistrars, runContextRegistrars } from "../run-context.ts";
import { type ToolGuardRegistrars, toolGuardRegistrars } from "../tool-guards.ts";

/** How long a key keeps an injection from being queued again. */
const INJECTION_MEMORY_MS = 24 * 60 * 60_000;

type Injection = Pick<Caller, "sessionKey"> & {
  text: string;
  agentId?: string;
  idempotencyKey?: string;
  ttlMs?: number;
};

export interface WorkflowRegistrars extends RunContextRegistrars, ToolGuardRegistrars {
  /** `cleanup` runs when a session is reset or deleted, and both run when the plugin is unloaded. */
  registerRuntimeLifecycle(hooks: {
    id: string;
    cleanup?(context: { reason: "reset" | "delete" | "disable"; sessionKey?: string }): Awaitable<unknown>;
    dispose?(): Awaitable<unknown>;
  }): void;
  /** Puts text before the session's next message, once, even after a restart. */
  enqueueNextTurnInjection(injection: Injection): Promise<{ enqueued: boolean; id: string; sessionKey: string }>;
  /** For clients to call as `plugins.sessionAction`. */
  registerSessionAction(action: Omit<SessionAction, "run"> & { handler: SessionAction["run"] }): void;
}

type Some<Name extends keyof WorkflowRegistrars> = Pick<WorkflowRegistrars, Name>;

/** The same methods as OpenClaw now groups them. */
export interface ApiGroups {
  readonly lifecycle: Some<"registerRuntimeLifecycle"> & {
    /** Aborts when the plugin is unloaded. */
    readonly signal: AbortSignal;
    onDispose(cleanUp: () => Awaitable<unknown>): Undo;
  };
  readonly runContext: Some<"setRunContext" | "getRunContext" | "clearRunContext">;
  readonly agent: { events: Some<"registerAgentEventSubscription" | "emitAgentEvent"> };
  readonly session: { workflow: Some<"enqueueNextTurnInjection">; controls: Some<"registerSessionAction"> };
}

function onDispose(cleanUp: () => Awaitable<unknown>): Undo {
  const scope = currentScope();
  demand(scope && typeof cleanUp === "function", "api.lifecycle.onDispose needs a function, and a loaded plugin");
  return scope.onClose("Its clean-up", cleanUp);
}

async function inject(
  link: PluginLink,
  injection: Injection,
): ReturnType<WorkflowRegistrars["enqueueNextTurnInjection"]> {
  const { sessionKey, agentId, text, idempotencyKey, ttlMs } = injection;
  const id = idempotencyKey ?? randomId();
  const setting = ["plugins", "entries", link.plugin.id, "hooks", "allowPromptInjection"];
  const isOff = valueAt(link.config(), setting) === false;
  if (isOff) link.warn(`Its text for the next turn is left out, because ${setting.join(".")} is false.`);
  if (ttlMs !== undefined) link.warn("Its text for the next turn waits for that turn, whatever its ttlMs.");
  if (isOff || !sessionKey || !text?.trim()) return { enqueued: false, id, sessionKey };
  const mark = `${sessionKey} ${id}`;
  const enqueued = !idempotencyKey || (await link.host.records.add("turn-injections", mark, true, INJECTION_MEMORY_MS));
  try {
    if (enqueued) await link.host.agent.enqueueEvent(text.trim(), { sessionKey, agentId });
  } catch (error) {
    await link.host.records.take("turn-injections", mark);
    throw error;
  }
  return { enqueued, id, sessionKey };
}

export function registrars(link: PluginLink): WorkflowRegistrars {
  return {
    ...runContextRegistrars(link),
    ...toolGuardRegistrars(link),
    enqueueNextTurnInjection: (injection) => inject(link, injection),
    registerRuntimeLifecycle(hooks) {
      if (hooks.dispose) onDispose(() => hooks.dispose?.());
      if (!hooks.cleanup) return;
      onDispose(() => hooks.cleanup?.({ reason: "disable" }));
      const onEnd: PluginHookHandler<"session_end"> = async ({ reason, sessionKey }) =>
        void (await hooks.cleanup?.({ reason: reason === "deleted" ? "delete" : "reset", sessionKey }));
      addTypedHook(link, "session_end", onEnd);
    },
    registerSessionAction(action) {
      demand(action?.id && typeof action.handler === "function", "api.registerSessionAction needs an id and a handler");
      link.add("sessionAction", { id: action.id, schema: action.schema, run: (request) => action.handler(request) });
    },
  };
}

export function groupsOf(api: OpenClawPluginApi): ApiGroups {
  const pick = <Name extends string>(...names: Name[]) =>
    Object.fromEntries(names.map((name) => [name, valueAt(api, [name])])) as Some<Name & keyof WorkflowRegistrars>;
  const unloading = new AbortController();
  const abort = (): void => unloading.abort();
  const abortAtUnload = lazy(() => onDispose(abort));
  // The methods for features that Pulseclaw lacks are here too, so that a call warns as it does on `api`.
  const session = {
    workflow: pick("enqueueNextTurnInjection", "registerSessionSchedulerJob"),
    state: pick("registerSessionExtension"),
    controls: pick("registerControlUiDescriptor", "registerSessionAction"),
  };
  return {
    session,
    runContext: pick("setRunContext", "getRunContext", "clearRunContext"),
    agent: { events: pick("registerAgentEventSubscription", "emitAgentEvent") },
    lifecycle: {
      ...pick("registerRuntimeLifecycle"),
      onDispose: (cleanUp) =>
        onDispose(() => {
          abort();
          return cleanUp();
        }),
      get signal() {
        abortAtUnload();
        return unloading.signal;
      },
    },
  };
}
