import type { Cue } from "../carriers/carrier.ts";

/** How words get onto a call: in the carrier's own voice, or as audio on a media stream. */
export interface Line {
  /** The call was answered. Resolves when its opening words have been said. */
  open(): Promise<unknown>;
  /** Resolves when the words have been said, or to `false` when the other person cut in. */
  say(text: string): Promise<boolean>;
  /** What the carrier is to do now. */
  cue(): Cue;
}
