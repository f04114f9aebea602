const TERMINAL_TICK_MS = 1000;
const LOG_TICK_MS = 15_000;

/** Says on stderr which slow step is under way, and for how long it has been. */
export class Progress {
  #timer: NodeJS.Timeout | undefined;

  begin(step: string): void {
    this.end();
    const { isTTY } = process.stderr;
    const startedAt = Date.now();
    const say = (text: string): boolean => process.stderr.write(isTTY ? `\r${text}` : `${text}\n`);
    say(`${step}...`);
    this.#timer = setInterval(
      () => say(`${step}... ${Math.round((Date.now() - startedAt) / 1000)} s`),
      isTTY ? TERMINAL_TICK_MS : LOG_TICK_MS,
    );
  }

  end(): void {
    if (this.#timer && process.stderr.isTTY) process.stderr.write("\n");
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
