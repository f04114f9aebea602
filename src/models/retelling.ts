import type { Delta } from "./model.ts";

const RESTART_NOTICE = "\n\n[The answer was cut off, and starts again.]\n\n";

/** Streams several attempts at one answer to a reader, from whom words cannot be taken back. */
export class Retelling {
  readonly #tell: (delta: Delta) => void;
  /** The version that the reader is following. */
  #told = "";
  /** What this attempt has said while it only repeats that version. */
  #repeated: string | undefined;

  constructor(tell: (delta: Delta) => void) {
    this.#tell = tell;
  }

  startAttempt(): void {
    this.#repeated = this.#told ? "" : undefined;
  }

  add(delta: Delta): void {
    if (delta.type !== "text") this.#tell(delta);
    else if (this.#repeated === undefined) this.#say(delta.text);
    else this.#catchUp(this.#repeated + delta.text);
  }

  /** An answer that ends before it has caught up is a different one. */
  finish(): void {
    if (this.#repeated !== undefined && this.#repeated !== this.#told) this.#restart(this.#repeated);
  }

  #catchUp(text: string): void {
    this.#repeated = this.#told.startsWith(text) ? text : undefined;
    if (this.#repeated !== undefined) return;
    if (text.startsWith(this.#told)) this.#say(text.slice(this.#told.length));
    else this.#restart(text);
  }

  #restart(text: string): void {
    this.#told = text;
    this.#tell({ type: "text", text: RESTART_NOTICE + text });
  }

  #say(text: string): void {
    this.#told += text;
    this.#tell({ type: "text", text });
  }
}
