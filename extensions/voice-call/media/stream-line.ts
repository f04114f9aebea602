import { randomBytes } from "node:crypto";
import { createDeferred } from "openclaw/plugin-sdk/extension-shared";
import { untilAborted } from "openclaw/plugin-sdk/plugin-kit";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import type { Context } from "../calls/context.ts";
import type { Line } from "../calls/line.ts";
import type { LiveCall } from "../calls/live-call.ts";
import type { Cue } from "../carriers/carrier.ts";
import { framesOf, type Pcm } from "./audio.ts";
import { pace } from "./pace.ts";
import { synthesize, transcribe } from "./speech.ts";
import { VoiceDetector } from "./voice-detector.ts";

/** How long a carrier has to open the stream of an answered call. */
const CONNECT_GRACE_MS = 20_000;
/** How long it has to open the stream again, or to report the hang-up that closed it. */
const RECONNECT_GRACE_MS = 2000;

/** A carrier's media stream, once it has shown its token. */
export interface MediaStream {
  play(frame: Buffer): void;
  /** Drops what the carrier has not played yet. */
  clear(): void;
  close(): void;
}

/** A line on which the gateway speaks and transcribes, over the carrier's media stream. */
export class StreamLine implements Line {
  readonly #context: Context;
  readonly #live: LiveCall;
  readonly #token = randomBytes(24).toString("hex");
  readonly #detector: VoiceDetector;
  #stream?: MediaStream;
  #attached = createDeferred<MediaStream>();
  #opening?: Pcm;
  #playing?: AbortController;
  #transcribing: Promise<void> = Promise.resolve();
  #grace?: NodeJS.Timeout;

  constructor(context: Context, live: LiveCall) {
    const { streaming, silenceTimeoutMs } = context.settings;
    this.#context = context;
    this.#live = live;
    this.#detector = new VoiceDetector({
      threshold: streaming.vadThreshold,
      silenceMs: streaming.silenceDurationMs ?? silenceTimeoutMs,
      onStart: () => this.#interrupt(),
      onEnd: (muLaw) => this.#transcribe(muLaw),
    });
    live.over.addEventListener("abort", () => {
      clearTimeout(this.#grace);
      this.#playing?.abort();
      this.#stream?.close();
    });
  }

  /** Takes the opening words as audio that was made ahead, so that they start the moment the stream does. */
  prepare(opening: Pcm): void {
    this.#opening = opening;
  }

  async open(): Promise<boolean> {
    this.#awaitStream(CONNECT_GRACE_MS, "The carrier opened no media stream. Let WebSockets through to streamPath.");
    const opening = this.#opening;
    this.#opening = undefined;
    return opening ? this.#play(opening) : this.say(this.#live.call.opening);
  }

  async say(text: string): Promise<boolean> {
    return this.#play(await synthesize(this.#context, text, { signal: this.#live.over }));
  }

  cue(): Cue {
    const { call } = this.#live;
    const { serve, streaming } = this.#context.settings;
    const webhook = new URL(call.webhookUrl);
    // A proxy that puts a prefix before the webhook's path puts it before the stream's too.
    const prefix = webhook.pathname.endsWith(serve.path) ? webhook.pathname.slice(0, -serve.path.length) : "";
    const url = webhook.origin.replace(/^http/, "ws") + prefix + streaming.streamPath;
    return { type: "stream", call, url, token: this.#token };
  }

  accepts(token: string): boolean {
    return !this.#stream && safeEqualSecret(token, this.#token);
  }

  attach(stream: MediaStream): void {
    clearTimeout(this.#grace);
    this.#stream = stream;
    this.#attached.resolve(stream);
  }

  detach(): void {
    this.#stream = undefined;
    this.#attached = createDeferred();
    this.#playing?.abort();
    if (!this.#live.over.aborted) this.#awaitStream(RECONNECT_GRACE_MS);
  }

  receive(muLaw: Buffer): void {
    if (this.#live.call.mode === "conversation") this.#detector.push(muLaw);
  }

  #awaitStream(graceMs: number, complaint?: string): void {
    this.#grace = setTimeout(() => void this.#live.giveUp("stream-lost", complaint), graceMs);
  }

  async #play(speech: Pcm): Promise<boolean> {
    const stream = await untilAborted(this.#attached.promise, this.#live.over);
    this.#playing = new AbortController();
    const isWhole = await pace(framesOf(speech), stream.play, this.#playing.signal);
    this.#playing = undefined;
    this.#live.over.throwIfAborted();
    return isWhole;
  }

  #interrupt(): void {
    if (!this.#playing || !this.#live.dialogue.isAttentive) return;
    this.#live.dialogue.interrupt();
    this.#playing.abort();
    this.#stream?.clear();
  }

  /** One utterance after another, so that the words arrive in the order in which they were said. */
  #transcribe(muLaw: Buffer): void {
    const { dialogue, over } = this.#live;
    const isAside = !dialogue.isAttentive;
    this.#transcribing = this.#transcribing
      .then(async () => dialogue.hear(await transcribe(this.#context, muLaw, over), isAside))
      .catch((error: unknown) => dialogue.failedToHear(error));
  }
}
