import { setMaxListeners } from "node:events";
import { messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { CarrierEvent, Cue } from "../carriers/carrier.ts";
import { StreamLine } from "../media/stream-line.ts";
import { advance, type Call, type Change, deadlineOf, type EndReason } from "./call.ts";
import { CarrierLine } from "./carrier-line.ts";
import type { Context } from "./context.ts";
import { Dialogue } from "./dialogue.ts";

/** A call in progress on this gateway: its record, its deadline and its line. */
export class LiveCall {
  call: Call;
  readonly line: CarrierLine | StreamLine;
  readonly dialogue: Dialogue;
  readonly #ending = new AbortController();
  /** Aborted when the call ends or the gateway lets go of it. Every wait on the call ends with it. */
  readonly over: AbortSignal = this.#ending.signal;
  readonly #context: Context;
  #deadline?: NodeJS.Timeout;
  #saved?: Promise<void>;
  /** Why we are hanging up. The carrier's report of the end may overtake its answer to our request. */
  #hangingUp?: EndReason;

  constructor(context: Context, call: Call) {
    this.#context = context;
    this.call = call;
    setMaxListeners(0, this.over);
    this.line = call.isStreamed ? new StreamLine(context, this) : new CarrierLine(context.carrier, this);
    this.dialogue = new Dialogue(context, this);
    this.#watchDeadline();
  }

  /** Asks the carrier once. After a failure nobody knows whether the phone rings, so nothing is tried again. */
  async dial(): Promise<void> {
    const { carrier } = this.#context;
    const announce = this.call.webhookUrl ? undefined : carrier.announce;
    try {
      const providerCallId = await (announce ?? carrier.dial)(this.call);
      if (this.call.endReason === "hangup-bot") await carrier.hangUp({ ...this.call, providerCallId });
      this.apply({ type: "dialled", providerCallId });
      if (announce) {
        this.warn("Without publicUrl the carrier cannot report whether the message was heard.");
        this.apply({ type: "remark", speaker: "bot", text: this.call.opening });
        this.apply({ type: "ended", reason: "handed-over" });
      }
    } catch (error) {
      this.warn(messageOf(error));
      this.apply({ type: "ended", reason: "failed" });
      throw error;
    } finally {
      await this.#saved;
    }
  }

  /** Goes on with a call that an earlier run of the gateway left. */
  resume(): void {
    if (this.call.state !== "active") return;
    if (this.call.isStreamed) void this.giveUp("stream-lost", "The gateway restarted during the call.");
    else this.dialogue.begin(Promise.resolve());
  }

  /** Applies a carrier's event, and says whether the call moved on to another state. */
  handle(event: CarrierEvent): boolean {
    const { state } = this.call;
    const line = this.line instanceof CarrierLine ? this.line : undefined;
    if (event.type === "spoken") line?.spoken(event.turn);
    else if (event.type === "heard") this.dialogue.hear(event.text, line?.isPast(event.turn));
    else if (event.type === "ended") this.apply({ type: "ended", reason: this.#hangingUp ?? event.reason });
    else if (event.type !== "waiting") this.apply(event);
    if (state !== "active" && this.call.state === "active") {
      this.apply({ type: "remark", speaker: "bot", text: this.call.opening });
      this.dialogue.begin(this.line.open());
    }
    return state !== this.call.state;
  }

  /** What the carrier is to do now. A repeat is only sent on to a new address, which none but the carrier can sign. */
  cue(isReplay: boolean): Cue {
    if (this.over.aborted) return { type: "hang-up" };
    return isReplay ? { type: "ask-again", call: this.call } : this.line.cue();
  }

  apply(change: Change): void {
    const next = this.over.aborted ? this.call : advance(this.call, change, Date.now());
    if (next === this.call) return;
    this.call = next;
    this.#saved = this.#context.store.saveBehind(next);
    if (next.state === "ended") this.release(new Problem("CANCELLED", `The call has ended (${next.endReason}).`));
    else if (change.type === "answered") this.#watchDeadline();
  }

  warn(text: string): void {
    if (this.over.aborted) return;
    this.#context.api.logger.warn(`Call ${this.call.callId}: ${text}`);
    this.apply({ type: "warning", text });
  }

  /** If the carrier cannot be told, this rejects and the call goes on. */
  async hangUp(reason: EndReason = "hangup-bot"): Promise<void> {
    this.#hangingUp = reason;
    try {
      if (this.call.providerCallId) await this.#context.carrier.hangUp(this.call);
      this.apply({ type: "ended", reason });
    } finally {
      this.#hangingUp = undefined;
    }
    await this.#saved;
  }

  /** Ends the call here, whether or not the carrier can be told. */
  async giveUp(reason: EndReason, why?: string): Promise<void> {
    if (this.over.aborted) return;
    if (why) this.warn(why);
    await this.hangUp(reason).catch((error: unknown) => {
      this.warn(`The carrier did not hang up. ${messageOf(error)}`);
      this.apply({ type: "ended", reason });
    });
  }

  release(reason = new Problem("CANCELLED", "The voice-call plugin is stopping.")): void {
    clearTimeout(this.#deadline);
    this.#ending.abort(reason);
  }

  #watchDeadline(): void {
    const { at, reason } = deadlineOf(this.call, this.#context.settings);
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => void this.giveUp(reason), at - Date.now());
  }
}
