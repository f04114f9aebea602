import type { Hook } from "../../../core/hooks.ts";
import type { Contributions, Kind } from "../../../core/registry.ts";
import type { Route } from "../../../gateway/endpoints.ts";
import { type ExchangeHandler, receivingExchanges, sendingExchanges } from "./http.ts";

/** How an item is changed as it leaves the plugin's process, and changed back as it reaches the gateway. */
interface Crossing<Item, Sent> {
  leave(item: Item): Sent;
  arrive(sent: Sent): Item;
}

export type SentRoute = Omit<Route, "handle"> & { handle: ExchangeHandler };

const route: Crossing<Route, SentRoute> = {
  leave: (item) => ({ ...item, handle: receivingExchanges(item.handle) }),
  arrive: (sent) => ({ ...sent, handle: sendingExchanges(sent.handle) }),
};

/** Observers of a named event answer by adding to its `messages`, which in another process is a copy. */
const namedEvent: Crossing<
  Hook<"namedEvent">,
  Omit<Hook, "handle"> & { handle(...args: Parameters<Hook<"namedEvent">["handle"]>): Promise<string[]> }
> = {
  leave: (item) => ({
    ...item,
    async handle(event, context) {
      const messages: string[] = [];
      await item.handle({ ...event, messages }, context);
      return messages;
    },
  }),
  arrive: (sent) => ({
    ...sent,
    name: "namedEvent",
    handle: async (event, context) => void event.messages.push(...(await sent.handle(event, context))),
  }),
};

/** All other items are plain data and async functions, and cross as they are. */
function crossingOf(kind: Kind, item: unknown): Crossing<unknown, unknown> | undefined {
  if (kind === "route") return route;
  return kind === "hook" && (item as Hook).name === "namedEvent" ? namedEvent : undefined;
}

export function leaving(kind: Kind, item: unknown): unknown {
  return crossingOf(kind, item)?.leave(item) ?? item;
}

export function arriving<K extends Kind>(kind: K, sent: unknown): Contributions[K] {
  return (crossingOf(kind, sent)?.arrive(sent) ?? sent) as Contributions[K];
}
