import { lazy, listOf } from "../../core/values.ts";
import { type ClaimableDedupe, createClaimableDedupe, type DedupeOptions, type Where } from "../host/dedupe.ts";
import { normalizeUniqueTrimmedStringList } from "../values/strings.ts";

interface ClaimHandle {
  keys: string[];
  commit(): Promise<boolean>;
  release(why?: { error?: unknown }): void;
}

type Refusal = { kind: "duplicate" | "invalid" } | { kind: "inflight"; pending: Promise<boolean> };

export interface ChannelReplayGuard<Event> extends Pick<ClaimableDedupe, "warmup" | "clearMemory"> {
  claim(event: Event, where?: Where): Promise<{ kind: "claimed"; handle: ClaimHandle } | Refusal>;
  /** Claims the event and at once counts it as handled. */
  shouldProcess(event: Event, where?: Where): Promise<boolean>;
  hasRecent(event: Event, where?: Where): Promise<boolean>;
  forget(event: Event, where?: Where): Promise<boolean>;
}

/** Lets each event be handled once. An event may have several keys, and is new if any of them is. */
export function createChannelReplayGuard<Event>(options: {
  dedupe: DedupeOptions;
  buildReplayKey(event: Event): string | (string | null | undefined)[] | null | undefined;
  namespace?(event: Event): string | undefined;
}): ChannelReplayGuard<Event> {
  const dedupe = createClaimableDedupe(options.dedupe);
  const keysOf = (event: Event): string[] => normalizeUniqueTrimmedStringList(listOf(options.buildReplayKey(event)));
  const placeOf = (event: Event, where?: Where): Where => ({
    namespace: where?.namespace ?? options.namespace?.(event),
  });
  const any = async (answers: Promise<boolean>[]): Promise<boolean> => (await Promise.all(answers)).includes(true);

  function handleOf(keys: string[], where: Where): ClaimHandle {
    let ending: "commit" | "release" | undefined;
    const commit = lazy(() => any(keys.map((key) => dedupe.commit(key, where))));
    return {
      keys,
      async commit() {
        ending ??= "commit";
        return ending === "commit" && commit();
      },
      release(why) {
        if (!ending) for (const key of keys) dedupe.release(key, { ...where, ...why });
        ending ??= "release";
      },
    };
  }

  const claim: ChannelReplayGuard<Event>["claim"] = async (event, given) => {
    const [keys, where] = [keysOf(event), placeOf(event, given)];
    const claims = await Promise.all(keys.map((key) => dedupe.claim(key, where)));
    const won = keys.filter((_, index) => claims[index]?.kind === "claimed");
    if (won.length > 0) return { kind: "claimed", handle: handleOf(won, where) };
    return claims.find((other) => other.kind === "inflight") ?? { kind: keys.length > 0 ? "duplicate" : "invalid" };
  };

  return {
    claim,
    warmup: dedupe.warmup,
    clearMemory: dedupe.clearMemory,
    async shouldProcess(event, where) {
      const result = await claim(event, where);
      return result.kind === "claimed" ? result.handle.commit() : result.kind === "invalid";
    },
    hasRecent: (event, where) => any(keysOf(event).map((key) => dedupe.hasRecent(key, placeOf(event, where)))),
    forget: (event, where) => any(keysOf(event).map((key) => dedupe.forget(key, placeOf(event, where)))),
  };
}
