import type { Hook } from "./hooks.ts";
import type { Scope, Undo } from "./scope.ts";

/**
 * All that can be registered, by kind. Each part of the gateway adds its own kinds here by declaration merging.
 * An item is plain data plus async functions of plain data, so that it can live in another process.
 */
export interface Contributions {
  hook: Hook;
}

export type Kind = keyof Contributions;

export interface Entry<K extends Kind = Kind> {
  readonly kind: K;
  readonly item: Contributions[K];
  readonly scope: Scope;
}

/** The one place where the gateway looks up what the mounted scopes offer. */
export class Registry {
  readonly #scopes = new Set<Scope>();
  readonly #lists = new Map<Kind, readonly Entry[]>();
  readonly #listeners = new Set<(kind: Kind) => void>();

  /**
   * The entries of one kind, in load order and then in order of registration.
   * It stays the same array until that kind changes, so indexes can be memoized on it.
   */
  list<K extends Kind>(kind: K): readonly Entry<K>[] {
    let list = this.#lists.get(kind);
    if (!list) {
      const inLoadOrder = [...this.#scopes].sort((a, b) => a.order - b.order);
      list = inLoadOrder.flatMap((scope) => entriesOf(scope, kind));
      this.#lists.set(kind, list);
    }
    return list as readonly Entry<K>[];
  }

  /** Takes scopes out and puts others in as one step, so no request falls between an old plugin and its successor. */
  swap(outgoing: readonly Scope[], incoming: readonly Scope[]): void {
    for (const scope of outgoing) {
      this.#scopes.delete(scope);
      scope.onChange = undefined;
    }
    for (const scope of incoming) {
      this.#scopes.add(scope);
      scope.onChange = (kind) => this.#changed([kind]);
    }
    this.#changed(new Set([...outgoing, ...incoming].flatMap((scope) => [...scope.entries].map(({ kind }) => kind))));
  }

  onChange(kind: Kind, listener: () => void): Undo {
    const filtered = (changed: Kind): void => {
      if (changed === kind) listener();
    };
    this.#listeners.add(filtered);
    return () => void this.#listeners.delete(filtered);
  }

  #changed(kinds: Iterable<Kind>): void {
    for (const kind of kinds) this.#lists.delete(kind);
    for (const kind of kinds) for (const listener of this.#listeners) listener(kind);
  }
}

export function entriesOf<K extends Kind>(scope: Scope, kind: K): Entry<K>[] {
  return [...scope.entries].filter((entry): entry is Entry<K> => entry.kind === kind);
}
