import { isDeepStrictEqual } from "node:util";
import { detailsOf, messageOf, Problem } from "../core/errors.ts";
import type { Log, Logger } from "../core/log.ts";
import type { Undo } from "../core/scope.ts";
import { changesBetween } from "./changes.ts";
import { holdsNoValue, readText } from "./document.ts";
import type { ConfigEdit } from "./edit.ts";
import type { Paths } from "./paths.ts";
import { type ConfigReading, readConfig } from "./read.ts";
import type { Config, Declaration } from "./setting.ts";

export type ConfigListener = (next: Config, previous: Config) => unknown;

/** The last good config of a running host. */
export class LiveConfig {
  readonly #paths: Paths;
  readonly #declarations: readonly Declaration[];
  readonly #log: Log;
  readonly #logger: Logger;
  readonly #listeners = new Set<ConfigListener>();
  #reading: ConfigReading;

  constructor(paths: Paths, declarations: readonly Declaration[], log: Log) {
    this.#paths = paths;
    this.#declarations = declarations;
    this.#log = log;
    this.#logger = log.logger("config");
    this.#reading = this.#read([]);
  }

  get current(): Config {
    return this.#reading.config;
  }

  /** The files whose change calls for a `refresh`. */
  get files(): readonly string[] {
    return this.#reading.files;
  }

  /** Reads the file again and says whether the config changed. An invalid file throws, and changes nothing. */
  refresh(): boolean {
    const previous = this.#reading;
    // Taking a half-saved file at its word would drop the token and every deny list for a moment.
    if (Object.keys(previous.written).length > 0 && holdsNoValue(readText(this.#paths.configFile) ?? "")) {
      throw new Problem("CONFIG_INVALID", `${this.#paths.configFile} is empty or gone`, {
        fix: "To have no settings, write {} in it.",
      });
    }
    const next = this.#read(previous.warnings);
    const isSame = isDeepStrictEqual([next.config, next.variables], [previous.config, previous.variables]);
    this.#reading = isSame ? { ...next, config: previous.config } : next;
    if (!isSame) for (const listener of [...this.#listeners]) void this.#tell(listener, previous.config);
    return !isSame;
  }

  /** Like `refresh`, for work that can go on with the last good config. It gives what is wrong with the file. */
  tryRefresh(): string | undefined {
    try {
      this.refresh();
      return undefined;
    } catch (error) {
      return `${messageOf(error)}\nThe gateway keeps its last good config.`;
    }
  }

  /** Changes the file in place. `current` has the change when this resolves. */
  async edit(edit: ConfigEdit): Promise<void> {
    const { editConfig } = await import("./edit.ts");
    this.refresh();
    await editConfig(this.#paths, this.#declarations, edit);
    this.refresh();
  }

  /** Writes only where `next` differs from `current`, so references, and others' edits meanwhile, stay. */
  replace(next: Config): Promise<void> {
    return this.edit(changesBetween(this.current, next));
  }

  onChange(listener: ConfigListener): Undo {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #read(alreadySaid: string[]): ConfigReading {
    const reading = readConfig(this.#paths, this.#declarations);
    for (const secret of reading.secrets) this.#log.addSecret(secret);
    for (const warning of reading.warnings) if (!alreadySaid.includes(warning)) this.#logger.warn(warning);
    return reading;
  }

  async #tell(listener: ConfigListener, previous: Config): Promise<void> {
    try {
      await listener(this.current, previous);
    } catch (error) {
      this.#logger.error(`A change of the config could not be applied: ${detailsOf(error)}`);
    }
  }
}
