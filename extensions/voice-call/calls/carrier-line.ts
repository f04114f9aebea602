import { createDeferred } from "openclaw/plugin-sdk/extension-shared";
import { untilAborted, waitAtMost } from "openclaw/plugin-sdk/plugin-kit";
import type { Carrier, Cue, Utterance } from "../carriers/carrier.ts";
import type { Line } from "./line.ts";
import type { LiveCall } from "./live-call.ts";

/** Slower than any voice. A report of the end that is later than this was lost. */
const longestSpeechMs = (text: string): number => 15_000 + text.length * 150;

/** A line on which the carrier speaks and transcribes. */
export class CarrierLine implements Line {
  readonly #carrier: Carrier;
  readonly #live: LiveCall;
  #turn: number;
  #speaking?: Utterance & { finish(): void };

  constructor(carrier: Carrier, live: LiveCall) {
    this.#carrier = carrier;
    this.#live = live;
    this.#turn = live.call.transcript.filter(({ speaker }) => speaker === "bot").length;
  }

  /** The opening words go out as the cue that answers the carrier's event. */
  open(): Promise<boolean> {
    return this.#speak(this.#live.call.opening);
  }

  say(text: string): Promise<boolean> {
    return this.#speak(text, (utterance) => this.#carrier.say(this.#live.call, utterance));
  }

  cue(): Cue {
    const { call } = this.#live;
    if (this.#speaking) return { type: "say", call, turn: this.#turn, text: this.#speaking.text };
    return { type: call.mode === "notify" ? "wait" : "listen", call, turn: this.#turn };
  }

  /** Whether something was said after that turn, so that an answer to it is out of date. */
  isPast(turn = this.#turn): boolean {
    return turn < this.#turn;
  }

  spoken(turn?: number): void {
    if (!this.#speaking || this.#speaking.turn !== turn) return;
    this.#speaking.finish();
    this.#speaking = undefined;
  }

  async #speak(text: string, send?: (utterance: Utterance) => Promise<void>): Promise<boolean> {
    const { promise, resolve: finish } = createDeferred();
    const turn = ++this.#turn;
    this.#speaking = { turn, text, finish };
    try {
      await send?.({ turn, text });
      await untilAborted(waitAtMost(promise, longestSpeechMs(text)), this.#live.over);
      return true;
    } finally {
      this.spoken(turn);
    }
  }
}
