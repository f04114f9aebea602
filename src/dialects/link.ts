import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import type { Logger } from "../core/log.ts";
import type { Contributions, Kind } from "../core/registry.ts";
import { currentScope, type Scope, type Undo } from "../core/scope.ts";
import type { Fields } from "../core/values.ts";
import type { HostCalls } from "../host/plugin-calls.ts";
import type { PluginPackage } from "../plugins/package.ts";
import type { Session } from "../store/sessions.ts";

/** A plugin's own JSON values. Reads come from memory, and writes go through to the store. */
export interface PluginState {
  get(key: string): unknown;
  /** `undefined` deletes. */
  set(key: string, value: unknown): void;
  keys(): string[];
  /** Tells of each key that another gateway has changed, once the new value can be read. */
  watch(listener: (key: string) => void): void;
  /** Runs `work` on the stored value of `key`, and stores what it sets, before another gateway's work on that key starts. */
  exclusively<T>(key: string, work: () => T | Promise<T>): Promise<T>;
}

/**
 * A dialect's only line to the host. Whatever is synchronous here is a local snapshot, and the rest is in `host`,
 * so a dialect works the same in the gateway's process and in a process of the plugin's own.
 */
export interface PluginLink {
  readonly plugin: PluginPackage;
  readonly instance: string;
  readonly paths: Paths;
  /** Where its compiled code is kept. */
  readonly cacheDir: string;
  /** What its own files see in place of the globals of these names. */
  readonly globals?: Fields;
  readonly log: Logger;
  readonly state: PluginState;
  readonly host: HostCalls;
  /** The open sessions, or that of `key`. Only in the gateway's process, and only from a store that is there too. */
  sessionsNow?(key?: string): Session[] | undefined;
  config(): Config;
  /** This instance's own config, validated and with its defaults. */
  pluginConfig(): Fields;
  add<K extends Kind>(kind: K, item: Contributions[K]): Undo;
  /** Reports something that the plugin asked for and does not get. Status shows it. */
  warn(text: string): void;
}

const links = new WeakMap<Scope, PluginLink>();

export function bindLink(scope: Scope, link: PluginLink): void {
  links.set(scope, link);
}

/** The link of the plugin whose code is running, for the SDK functions that reach the host without an `api`. */
export function findLink(): PluginLink | undefined {
  const scope = currentScope();
  return scope && links.get(scope);
}

export function currentLink(): PluginLink {
  const link = findLink();
  if (link) return link;
  throw new Problem("UNSUPPORTED", "This SDK function needs a gateway, and was called outside a loaded plugin", {
    fix: "Call it from register() or from a handler that the plugin registered.",
  });
}

/** Gives one function of `(subject, name, args)` the typed face of `HostCalls`. */
export function hostCallsOver(call: (subject: string, name: string, args: unknown[]) => Promise<unknown>): HostCalls {
  const byName = (get: (name: string) => unknown): unknown => new Proxy({}, { get: (_, name) => get(String(name)) });
  return byName((subject) =>
    byName(
      (name) =>
        (...args: unknown[]) =>
          call(subject, name, args),
    ),
  ) as HostCalls;
}
