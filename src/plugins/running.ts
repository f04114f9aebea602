import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/setting.ts";
import { waitAtMost } from "../core/deadline.ts";
import { entriesOf } from "../core/registry.ts";
import { DEFAULT_INSTANCE, Scope } from "../core/scope.ts";
import { valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { LOAD_TIMEOUT_MS, servicesOf } from "../host/services.ts";
import { type Instance, loadInstance } from "./load.ts";
import type { PluginPlan } from "./plan.ts";
import { realDirOf } from "./real-dir.ts";

/** All that a load depends on, apart from the plugin's own config and the text of its files. */
export function fingerprintOf({ plugin, entry, instances, confinement }: PluginPlan, config: Config): string {
  const { config: _config, instances: _instances, enabled: _enabled, ...settings } = entry;
  // Some plugins decide what to register from their channel's config.
  const channels = plugin.channels.map((id) => valueAt(config, ["channels", id]));
  const hooks = plugin.bundle?.hookDirs.length && valueAt(config, ["hooks", "internal"]);
  const names = instances.map(({ name }) => name);
  return JSON.stringify([
    realDirOf(plugin),
    plugin.version,
    settings,
    confinement,
    channels,
    names,
    plugin.bundle,
    hooks,
  ]);
}

/** One load of one plugin: a scope for each of its instances. */
export class RunningPlugin {
  readonly id: string;
  readonly instances: Instance[];
  readonly scopes: Scope[];
  readonly fingerprint: string;
  loadMs = 0;
  readonly #host: Host;
  readonly #plan: PluginPlan;

  constructor(host: Host, plan: PluginPlan, order: number, fingerprint = "") {
    const { id } = plan.plugin;
    this.id = id;
    this.#host = host;
    this.#plan = plan;
    this.fingerprint = fingerprint;
    this.instances = plan.instances.map(({ name, config }) => {
      const log = host.log.logger(name === DEFAULT_INSTANCE ? id : `${id}:${name}`);
      return {
        name,
        config,
        scope: new Scope({ id, instance: name, order, log, redact: (text) => host.log.redact(text) }),
      };
    });
    this.scopes = this.instances.map(({ scope }) => scope);
  }

  async load(): Promise<void> {
    for (const instance of this.instances) await loadInstance(this.#host, this.#plan, instance);
    this.loadMs = this.scopes.reduce((sum, { stats }) => sum + stats.totalMs, 0);
    for (const { stats } of this.scopes) Object.assign(stats, { calls: 0, totalMs: 0 });
  }

  /** Whether it holds a permission that `plan` takes away, and so must not run on if that plan fails. */
  exceeds({ confinement }: PluginPlan): boolean {
    const [held, allowed] = [this.#plan.confinement?.permissions, confinement?.permissions];
    return allowed !== undefined && (held?.some((permission) => !allowed.includes(permission)) ?? true);
  }

  get hasServices(): boolean {
    return this.scopes.some((scope) => entriesOf(scope, "service").length > 0);
  }

  /** Whether it is unusable between the stop of its services and their start. */
  get needsItsServices(): boolean {
    return this.scopes.some((scope) => entriesOf(scope, "service").some(({ item }) => item.atLoad));
  }

  /** Hands new configs to the instances, and answers `false` if one of them can take it only by a reload. */
  async reconfigure({ instances: planned }: PluginPlan): Promise<boolean> {
    const changes = this.instances
      .map((instance, at) => ({ instance, next: planned[at]?.config ?? {} }))
      .filter(({ instance, next }) => !isDeepStrictEqual(instance.config, next));
    if (changes.some(({ instance }) => entriesOf(instance.scope, "configListener").length === 0)) return false;
    for (const { instance, next } of changes) {
      const { scope, config: previous } = instance;
      instance.config = next;
      for (const { item } of entriesOf(scope, "configListener")) {
        await scope.call("onConfigChange", LOAD_TIMEOUT_MS, () => item.onChange(next, previous));
      }
    }
    return true;
  }

  /** Waits for the calls that are in flight, but not for ever. */
  drain(timeoutMs: number): Promise<void> {
    return waitAtMost(Promise.all(this.scopes.map((scope) => scope.idle())), timeoutMs);
  }

  async close(): Promise<void> {
    await servicesOf(this.#host).stop(this.scopes);
    await Promise.all(this.scopes.map((scope) => scope.close()));
  }
}
