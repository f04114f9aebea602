import type { Paths } from "../../../config/paths.ts";
import type { Config } from "../../../config/setting.ts";
import type { LogLevel } from "../../../core/log.ts";
import type { Kind } from "../../../core/registry.ts";
import type { Fields } from "../../../core/values.ts";
import type { PluginPackage } from "../../package.ts";
import type { HoldKey } from "../../state.ts";
import type { Permission } from "../permissions.ts";

/** The child's end of the socket that joins it to the gateway. */
export const LINE_FD = 3;
/** Where the sandbox reads its filter of system calls. */
export const FILTER_FD = 4;

export interface Restrictions {
  pluginId: string;
  permissions: readonly Permission[];
  /** The compiler's add-ons, the only ones that load without `exec`. */
  compilerAddons: readonly string[];
  workspaces: readonly string[];
}

/** All that a plugin may read without waiting. */
export interface Briefing {
  plugin: PluginPackage;
  instance: string;
  paths: Paths;
  cacheDir: string;
  /** The real path of the gateway's own state folder, which for a restricted plugin is not that of `paths`. */
  realStateDir: string;
  config: Config;
  pluginConfig: Fields;
  state: Map<string, unknown>;
  isStateShared: boolean;
  restrictions?: Restrictions;
  /** A gateway ends the programs that plugins start when it ends. A command leaves them be. */
  tethersChildren: boolean;
}

/** What a plugin's process can ask of the gateway. */
export interface GatewaySide {
  add(kind: Kind, item: unknown): Promise<() => unknown>;
  call(subject: string, name: string, args: unknown[]): Promise<unknown>;
  setState(key: string, value: unknown): void;
  holdState: HoldKey;
  log(level: LogLevel, message: string): void;
  warn(text: string): void;
  reportStray(what: string, error: unknown): void;
  beat(): void;
}

/** What the gateway can ask of a plugin's process, besides calling what it registered. */
export interface PluginSide {
  load(): Promise<void>;
  configure(config: Config): void;
  adoptState(key: string, value: unknown): void;
  exit(): void;
}
