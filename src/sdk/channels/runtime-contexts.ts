import { EventEmitter } from "node:events";

interface ContextKey {
  channelId: string;
  accountId?: string | null;
  capability: string;
}

type Registration = ContextKey & { context: unknown; abortSignal?: AbortSignal };
type ContextEvent = { type: "registered" | "unregistered"; key: ContextKey; context?: unknown };

export interface RuntimeContexts {
  register(registration: Registration): { dispose(): void };
  get<Context>(key: ContextKey): Context | undefined;
  watch(watcher: Partial<ContextKey> & { onEvent(event: ContextEvent): void }): () => void;
}

const KEY_PARTS = ["channelId", "accountId", "capability"] as const;
const idOf = (key: ContextKey): string => JSON.stringify(KEY_PARTS.map((part) => key[part]?.trim() ?? ""));

/** Where a running account leaves its client, or the like, for the rest of its plugin to find. */
export function createRuntimeContexts(): RuntimeContexts {
  const entries = new Map<string, { context: unknown }>();
  const changes = new EventEmitter<{ change: [ContextEvent] }>().setMaxListeners(0);
  return {
    register({ context, abortSignal, ...key }) {
      const entry = { context };
      const dispose = (): void => {
        abortSignal?.removeEventListener("abort", dispose);
        if (entries.get(idOf(key)) !== entry) return;
        entries.delete(idOf(key));
        changes.emit("change", { type: "unregistered", key });
      };
      if (abortSignal?.aborted) return { dispose };
      abortSignal?.addEventListener("abort", dispose);
      entries.set(idOf(key), entry);
      changes.emit("change", { type: "registered", key, context });
      return { dispose };
    },
    get: <Context>(key: ContextKey) => entries.get(idOf(key))?.context as Context | undefined,
    watch({ onEvent, ...wanted }) {
      const listener = (event: ContextEvent): void => {
        if (KEY_PARTS.every((part) => !wanted[part] || wanted[part] === event.key[part])) onEvent(event);
      };
      changes.on("change", listener);
      return () => void changes.off("change", listener);
    },
  };
}

type OfRuntime = { channelRuntime?: { runtimeContexts?: RuntimeContexts } };

export const registerChannelRuntimeContext = ({
  channelRuntime,
  ...registration
}: OfRuntime & Registration): { dispose(): void } | null =>
  channelRuntime?.runtimeContexts?.register(registration) ?? null;

export const getChannelRuntimeContext = ({ channelRuntime, ...key }: OfRuntime & ContextKey): unknown =>
  channelRuntime?.runtimeContexts?.get(key);
