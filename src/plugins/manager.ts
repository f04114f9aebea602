import { detailsOf, messageOf, Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { servicesOf } from "../host/services.ts";
import { warnOfClashes } from "./clashes.ts";
import { declaredSecrets } from "./declared-secrets.ts";
import { holdLostGuards, settleGuards } from "./isolation/faults/lost-guards.ts";
import { closeServersOf } from "./isolation/faults/servers.ts";
import { type PlanOptions, type PluginPlan, planPlugins } from "./plan.ts";
import { unknownPlugin } from "./record.ts";
import { fingerprintOf, RunningPlugin } from "./running.ts";

/** How long calls in flight may delay the stop of a plugin's services, and then the closing of its scope. */
const DRAIN_BEFORE_STOP_MS = 10_000;
const DRAIN_BEFORE_CLOSE_MS = 10 * 60_000;

/** Where one plugin stands. With both `running` and `failure`, a change failed and the old load carries on. */
export interface PluginStanding {
  plan: PluginPlan;
  running?: RunningPlugin;
  failure?: string;
  /** What was last tried, so that the same failure is not run into on every sync. */
  attempt?: string;
}

/** Keeps the loaded plugins in step with the config and the plugin folders. */
class PluginManager {
  /** Set before the first `sync`. */
  options: PlanOptions = {};
  warnings: string[] = [];
  readonly #host: Host;
  readonly #changes = new KeyedQueue();
  readonly #retiring = new Set<RunningPlugin>();
  #standings = new Map<string, PluginStanding>();
  #runsServices = false;
  #isClosed = false;

  constructor(host: Host) {
    this.#host = host;
  }

  list(): PluginStanding[] {
    return [...this.#standings.values()];
  }

  find(id: string): PluginStanding {
    const standing = this.#standings.get(id);
    if (standing) return standing;
    throw unknownPlugin(id);
  }

  /** Loads what is new or changed and unloads what is gone. The plugins that `isStale` picks are loaded again. */
  sync(isStale: (id: string) => boolean = () => false): Promise<void> {
    return this.#changes.enqueue("all", async () => {
      if (this.#isClosed) return;
      const { paths, config, scope, log, activity } = this.#host;
      const { plans, warnings } = planPlugins(paths, config.current, this.options);
      for (const { text } of declaredSecrets(plans, config.current)) log.addSecret(text);
      for (const warning of warnings) if (!this.warnings.includes(warning)) scope.log.warn(warning);
      this.warnings = warnings;

      const before = this.#standings;
      this.#standings = new Map(plans.map((plan) => [plan.plugin.id, { ...before.get(plan.plugin.id), plan }]));
      for (const [id, standing] of before) if (!this.#standings.has(id)) await this.#unload(standing);
      await Promise.all(
        this.list().map(async (standing, at) => {
          // Each gets as far as it can before the next begins, since switching between plugins has its cost.
          await new Promise(setImmediate);
          await this.#apply(standing, at + 1, isStale(standing.plan.plugin.id));
        }),
      );
      holdLostGuards(this.#host, this.list());
      warnOfClashes(this.#host.registry);
      activity.emit("broadcast", "plugins.changed", {});
    });
  }

  /** Loads one plugin afresh. If that fails, it rejects and the old load keeps serving. */
  async reload(id: string): Promise<PluginStanding> {
    await this.sync((each) => each === id);
    const standing = this.find(id);
    const { plan, running, failure } = standing;
    if (plan.status === "disabled") throw new Problem("REFUSED", `Plugin "${id}" is disabled. ${plan.reason}`);
    if (failure) throw new Problem("PLUGIN_FAILED", describeFailure(id, failure, running));
    return standing;
  }

  /** From now on, plugins' services run. Only a gateway calls this. */
  async startServices(): Promise<void> {
    this.#runsServices = true;
    await servicesOf(this.#host).start(this.list().flatMap(({ running }) => running?.scopes ?? []));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#changes.enqueue("all", async () => {
      const running = this.list().flatMap((standing) => standing.running ?? []);
      await Promise.all([...running, ...this.#retiring].map((plugin) => plugin.close()));
    });
  }

  async #apply(standing: PluginStanding, order: number, isStale: boolean): Promise<void> {
    const { plan, running } = standing;
    if (plan.status === "disabled") return this.#unload(standing);
    if (running) this.#reorder(running.scopes, order);

    const fingerprint = fingerprintOf(plan, this.#host.config.current);
    const attempt = JSON.stringify([fingerprint, plan.instances, plan.reason]);
    if (attempt === standing.attempt && !isStale) return;
    standing.attempt = attempt;
    try {
      if (plan.status === "error") throw new Problem("PLUGIN_INVALID", plan.reason as string);
      const isCurrent = !isStale && running?.fingerprint === fingerprint && (await running.reconfigure(plan));
      if (!isCurrent) {
        standing.running = await this.#replace(running, new RunningPlugin(this.#host, plan, order, fingerprint));
        settleGuards(this.#host, plan.plugin, standing.running.scopes);
      }
      standing.failure = undefined;
    } catch (error) {
      if (running?.exceeds(plan)) await this.#unload(standing);
      standing.failure = this.#host.log.redact(messageOf(error));
      this.#host.log.logger(plan.plugin.id).error(describeFailure(plan.plugin.id, detailsOf(error), standing.running));
    }
  }

  /** Puts `next` in the place of `old`. If that fails at any point, `old` is left serving. */
  async #replace(old: RunningPlugin | undefined, next: RunningPlugin): Promise<RunningPlugin> {
    try {
      await next.load();
      if (old?.hasServices) await this.#handOverWhenIdle(old, next);
      else await this.#handOver(old, next);
    } catch (error) {
      await next.close();
      if (!old) closeServersOf(next.id);
      throw error;
    }
    if (old) void this.#retire(old);
    return next;
  }

  /** Calls may depend on the services, so new ones wait while those in flight finish and the services change. */
  #handOverWhenIdle(old: RunningPlugin, next: RunningPlugin): Promise<void> {
    const readiness = readinessOf(this.#host);
    return readiness.holdPluginDuring(old.id, async () => {
      await old.drain(DRAIN_BEFORE_STOP_MS);
      const handOver = (): Promise<void> => this.#handOver(old, next);
      await (old.needsItsServices ? readiness.holdDuring(handOver) : handOver());
    });
  }

  /** The old services stop before the new ones start, because they may hold a port. */
  async #handOver(old: RunningPlugin | undefined, next: RunningPlugin): Promise<void> {
    const [{ registry }, services] = [this.#host, servicesOf(this.#host)];
    const oldScopes = old?.scopes ?? [];
    if (old) await services.stop(oldScopes);
    try {
      if (next.hasServices) await services.load(next.scopes);
      registry.swap(oldScopes, next.scopes);
      const [failure] = this.#runsServices ? await services.start(next.scopes) : [];
      if (failure && old) throw failure;
    } catch (error) {
      registry.swap(next.scopes, oldScopes);
      await services.stop(next.scopes);
      await services.load(oldScopes);
      if (this.#runsServices) await services.start(oldScopes);
      throw error;
    }
  }

  async #unload(standing: PluginStanding): Promise<void> {
    const { running } = standing;
    Object.assign(standing, { running: undefined, failure: undefined, attempt: undefined });
    if (!running) return;
    this.#host.registry.swap(running.scopes, []);
    holdLostGuards(this.#host, this.list());
    if (running.hasServices) await running.drain(DRAIN_BEFORE_STOP_MS);
    await servicesOf(this.#host).stop(running.scopes);
    closeServersOf(running.id);
    void this.#retire(running);
  }

  async #retire(plugin: RunningPlugin): Promise<void> {
    this.#retiring.add(plugin);
    await plugin.drain(DRAIN_BEFORE_CLOSE_MS);
    await plugin.close();
    this.#retiring.delete(plugin);
  }

  #reorder(scopes: Scope[], order: number): void {
    if (scopes.every((scope) => scope.order === order)) return;
    for (const scope of scopes) scope.order = order;
    this.#host.registry.swap([], scopes);
  }
}

function describeFailure(id: string, cause: string, old: RunningPlugin | undefined): string {
  return old
    ? `Plugin "${id}" failed to change, and runs on as it was: ${cause}`
    : `Plugin "${id}" failed to load: ${cause}`;
}

export const pluginsOf = memoize((host: Host) => new PluginManager(host));
