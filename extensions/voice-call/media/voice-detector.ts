import { FRAME_BYTES, FRAME_MS, fromMuLaw } from "./audio.ts";

/** The root mean square of a frame that counts as voice at a `vadThreshold` of 1. */
const LOUDNESS_AT_FULL_THRESHOLD = 1000;
/** A click or a knock is shorter than this. */
const ONSET_FRAMES = 100 / FRAME_MS;
/** A word begins more softly than the threshold. */
const LEAD_IN_FRAMES = 400 / FRAME_MS;
const LONGEST_FRAMES = 60_000 / FRAME_MS;

interface Options {
  threshold: number;
  silenceMs: number;
  onStart(): void;
  onEnd(muLaw: Buffer): void;
}

function loudnessOf(frame: Buffer): number {
  let energy = 0;
  for (const byte of frame) energy += fromMuLaw(byte) ** 2;
  return Math.sqrt(energy / frame.length);
}

/** Cuts a stream of audio into utterances, by loudness and by the pauses between them. */
export class VoiceDetector {
  readonly #options: Options;
  #rest: Buffer = Buffer.alloc(0);
  #frames: Buffer[] = [];
  #isSpeaking = false;
  /** How many frames in a row have been loud while nobody spoke, or quiet while somebody did. */
  #run = 0;

  constructor(options: Options) {
    this.#options = options;
  }

  push(muLaw: Buffer): void {
    let audio = this.#rest.length > 0 ? Buffer.concat([this.#rest, muLaw]) : muLaw;
    for (; audio.length >= FRAME_BYTES; audio = audio.subarray(FRAME_BYTES)) this.#take(audio.subarray(0, FRAME_BYTES));
    this.#rest = audio;
  }

  #take(frame: Buffer): void {
    const { threshold, silenceMs, onStart, onEnd } = this.#options;
    const isLoud = loudnessOf(frame) > threshold * LOUDNESS_AT_FULL_THRESHOLD;
    this.#frames.push(frame);
    this.#run = isLoud === this.#isSpeaking ? 0 : this.#run + 1;
    if (!this.#isSpeaking && this.#frames.length > LEAD_IN_FRAMES) this.#frames.shift();
    const hasChanged = this.#isSpeaking
      ? this.#run * FRAME_MS >= silenceMs || this.#frames.length >= LONGEST_FRAMES
      : this.#run >= ONSET_FRAMES;
    if (!hasChanged) return;
    this.#run = 0;
    this.#isSpeaking = !this.#isSpeaking;
    if (this.#isSpeaking) onStart();
    else onEnd(Buffer.concat(this.#frames.splice(0)));
  }
}
