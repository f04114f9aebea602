import { waitAtMost } from "../core/deadline.ts";
import { detailsOf, messageOf, Problem } from "../core/errors.ts";
import { type Entry, entriesOf } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "./host.ts";

/** Some services run their whole loop inside `start`, so nobody waits for one longer than this. */
const START_GRACE_MS = 2000;
const STOP_TIMEOUT_MS = 5000;
export const LOAD_TIMEOUT_MS = 30_000;

/** Starts and stops the services of scopes. */
class Services {
  readonly #running = new Set<Entry<"service">>();
  readonly #activeScopes = new Set<Scope>();

  constructor({ registry }: Host) {
    registry.onChange("service", () => void this.start([...this.#activeScopes]));
  }

  /** Starts the services that are part of loading, one by one. It rejects if one fails. */
  async load(scopes: readonly Scope[]): Promise<void> {
    for (const entry of this.#waiting(scopes).filter(({ item }) => item.atLoad)) {
      await entry.scope.call(entry.item.id, LOAD_TIMEOUT_MS, () => entry.item.start());
      this.#running.add(entry);
    }
  }

  /** Starts the others, and any that these scopes register later. Resolves to the failures seen within the grace. */
  async start(scopes: readonly Scope[]): Promise<Problem[]> {
    for (const scope of scopes) this.#activeScopes.add(scope);
    const failures: Problem[] = [];
    const waiting = this.#waiting(scopes);
    for (const entry of waiting) this.#running.add(entry);
    const starting = waiting.map(async ({ item, scope }) => {
      try {
        await scope.run(() => item.start());
      } catch (cause) {
        failures.push(new Problem("PLUGIN_FAILED", `its service "${item.id}" failed: ${messageOf(cause)}`, { cause }));
        scope.warnings.add(`The service "${item.id}" failed: ${messageOf(cause)}`);
        scope.log.error(`The service "${item.id}" failed: ${detailsOf(cause)}`);
      }
    });
    await waitAtMost(Promise.all(starting), START_GRACE_MS);
    return failures;
  }

  /** Stops each scope's services, the newest first, and carries on past any that fail. */
  async stop(scopes: readonly Scope[]): Promise<void> {
    await Promise.all(
      scopes.map(async (scope) => {
        this.#activeScopes.delete(scope);
        for (const entry of [...this.#running].filter((each) => each.scope === scope).reverse()) {
          this.#running.delete(entry);
          await scope
            .call(`stopping "${entry.item.id}"`, STOP_TIMEOUT_MS, () => entry.item.stop?.())
            .catch((error: unknown) => scope.log.error(`Stopping "${entry.item.id}" failed: ${detailsOf(error)}`));
        }
      }),
    );
  }

  #waiting(scopes: readonly Scope[]): Entry<"service">[] {
    return scopes.flatMap((scope) => entriesOf(scope, "service")).filter((entry) => !this.#running.has(entry));
  }
}

export const servicesOf = memoize((host: Host) => new Services(host));
