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
  /** Specifiers by symbol, the latest read last. */
  readonly #lacking = new Map<string, string>();
  #lackedAt = 0;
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
        if (value !== undefined || typeof name !== "string" || PROBED.includes(name)) return value;
        if (name === "default") return view;
        // A failure that the plugin catches itself never passes through `explain`, so the lack is reported here too.
        if (!this.#lacking.delete(name))
          this.#warn(`It looked for "${name}" in "${specifier}", which Pulseclaw does not have.`);
        this.#lacking.set(name, specifier);
        this.#lackedAt = performance.now();
        return undefined;
      },
    });
  }

  /** Names the missing export behind an error such as "x is not a function". Any other error is returned as it is. */
  explain(error: unknown): unknown {
    if (!(error instanceof TypeError)) return error;
    const symbols = [...this.#lacking.keys()];
    const words = error.message.split(/[^\w$]+/);
    const named = symbols.findLast((name) => words.includes(name));
    const followsRead = words.includes("undefined") && performance.now() - this.#lackedAt < SAME_MOMENT_MS;
    const symbol = named ?? (followsRead ? symbols.at(-1) : undefined);
    if (!symbol) return error;
    const lack = `"${symbol}" from "${this.#lacking.get(symbol)}", which Pulseclaw does not have`;
    const what = named ? `needs ${lack}` : `failed (${error.message}) after reading ${lack}`;
    return new Problem("IMPORT_MISSING", `Plugin "${this.#pluginId}" ${what}`, {
      fix: "Check the name, or update Pulseclaw.",
      cause: error,
    });
  }
}
