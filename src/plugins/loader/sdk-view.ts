import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { requireEntry } from "../../host/dist.ts";
import { isDeprecatedPart } from "./host-modules.ts";

/** Names that promises, bundlers and inspectors look for on any module. */
const PROBED = ["then", "__esModule", "toJSON", "module.exports"];
/** An error that names no symbol is put down to the last missing one only if that was read just before. */
const SAME_MOMENT_MS = 250;

/** The SDK as one plugin sees it. It remembers what the plugin looked for in vain, to explain a failure later. */
export class SdkView {
  readonly #pluginId: string;
  readonly #warn: (text: string) => void;
  /** Places by symbol, the latest read last. */
  readonly #lacking = new Map<string, string>();
  #latest?: { name: string; at: number };
  #warned = false;

  constructor(pluginId: string, warn: (text: string) => void) {
    this.#pluginId = pluginId;
    this.#warn = warn;
  }

  get(specifier: string, part: string): Fields {
    if (isDeprecatedPart(part) && !this.#warned) {
      this.#warned = true;
      this.#warn(`"${specifier}" is deprecated. It still works here; import from openclaw/plugin-sdk/NAME instead.`);
    }
    return new Proxy(requireEntry<Fields>(`sdk/${part}`), {
      get: (exports, name, view) => {
        const value: unknown = Reflect.get(exports, name);
        if (value !== undefined || typeof name !== "string") return value;
        if (name === "default") return view;
        this.noteLack(name, specifier);
        return undefined;
      },
    });
  }

  /**
   * Notes that the plugin read `name` in vain from `place`, which is a subpath or a part of `api`.
   * A guess is a name that OpenClaw is not known to have either. It counts only once an error names it.
   */
  noteLack(name: string, place: string, { isGuess = false } = {}): void {
    if (PROBED.includes(name)) return;
    const isKnown = this.#lacking.get(name) === place;
    this.#lacking.delete(name);
    this.#lacking.set(name, place);
    if (isGuess) return;
    // A failure that the plugin catches itself never passes through `explain`, so the lack is reported here too.
    if (!isKnown) this.#warn(`It looked for "${name}" in "${place}", which Pulseclaw does not have.`);
    this.#latest = { name, at: performance.now() };
  }

  /** Names the missing export or member behind an error such as "x is not a function". Any other error is returned as it is. */
  explain(error: unknown): unknown {
    if (!(error instanceof TypeError)) return error;
    const symbols = [...this.#lacking.keys()];
    // In "undefined (reading 'x')", what is missing is whatever should have held x.
    const words = error.message.replace(/\(reading '.*'\)/, "").split(/[^\w$]+/);
    const named = symbols.findLast((name) => words.includes(name));
    const followsRead =
      words.includes("undefined") && this.#latest && performance.now() - this.#latest.at < SAME_MOMENT_MS;
    const symbol = named ?? (followsRead ? this.#latest?.name : undefined);
    if (!symbol) return error;
    const lack = `"${symbol}" from "${this.#lacking.get(symbol)}", which Pulseclaw does not have`;
    const what = named ? `needs ${lack}` : `failed (${error.message}) after reading ${lack}`;
    return new Problem("IMPORT_MISSING", `Plugin "${this.#pluginId}" ${what}`, {
      fix: "Check the name, or update Pulseclaw.",
      cause: error,
    });
  }
}
