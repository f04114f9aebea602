import { hostname } from "node:os";
import { stateDir } from "openclaw/plugin-sdk/host-calls";
import { KeyedAsyncQueue } from "openclaw/plugin-sdk/keyed-async-queue";
import { messageOf, Problem, randomId } from "openclaw/plugin-sdk/plugin-kit";
import type { CarrierEvent, Cue } from "../carriers/carrier.ts";
import { synthesize } from "../media/speech.ts";
import { StreamLine } from "../media/stream-line.ts";
import { missingSetting, SETTINGS_PATH } from "../settings.ts";
import { advance, type Call, deadlineOf, longestCallMs, type Mode, phoneNumberIn } from "./call.ts";
import type { Context } from "./context.ts";
import { LiveCall } from "./live-call.ts";

/** Twilio gives up on a webhook after 15 seconds, and a caller's greeting is made within one. */
const GREETING_TIMEOUT_MS = 8000;

type NewCall = Pick<Call, "callId" | "direction" | "mode" | "from" | "to" | "opening" | "webhookUrl">;

/** Places and admits calls, and takes each carrier event to its call. */
export class Switchboard {
  readonly context: Context;
  readonly #gateway = `${hostname()}:${stateDir()}`;
  readonly #live = new Map<string, LiveCall>();
  readonly #events = new KeyedAsyncQueue();
  #isSuspended = false;

  constructor(context: Context) {
    this.context = context;
  }

  /** Takes up the calls that this gateway held when it last ran. It never dials. */
  async resume(): Promise<void> {
    for (const call of await this.inProgress()) if (call.gateway === this.#gateway) this.#hold(call).resume();
  }

  /** Lets go of the calls without ending them, for the next start to take up. */
  async suspend(): Promise<void> {
    this.#isSuspended = true;
    for (const live of this.#live.values()) live.release();
    await this.context.store.settled();
  }

  async dial(to: string, mode: Mode, opening: string): Promise<Call> {
    const { settings, carrier } = this.context;
    // The mock carrier needs no number and calls no webhook.
    const standIn = settings.provider === "mock" ? "mock" : "";
    const { fromNumber: from = standIn, publicUrl: webhookUrl = standIn } = settings;
    if (!from) throw missingSetting("fromNumber");
    if (!webhookUrl && !(mode === "notify" && carrier.announce)) {
      throw missingSetting("publicUrl", ` to an address at which ${settings.provider} reaches the webhook`);
    }
    const live = await this.#open({ callId: randomId(), direction: "outbound", mode, from, to, opening, webhookUrl });
    if (!live) {
      throw new Problem("LIMIT_EXCEEDED", `The limit of ${settings.maxConcurrentCalls} calls at once is reached`, {
        fix: `End one, or raise ${SETTINGS_PATH}.maxConcurrentCalls.`,
      });
    }
    await live.dial();
    return live.call;
  }

  /** Applies an event, unless it is a replay, and resolves to the body of the webhook's answer. */
  receive(event: CarrierEvent, webhook?: { key: string; url: string }): Promise<string | undefined> {
    const { store, carrier } = this.context;
    return this.#events.enqueue(event.callId, async () => {
      const known = this.#live.get(event.callId);
      if (!known) await this.#refuseIfElsewhere(event.callId);
      const isReplay = webhook !== undefined && !(await store.isFirstDelivery(webhook.key));
      const live = known ?? (isReplay ? undefined : await this.#admit(event, webhook?.url ?? ""));
      const isNews = !isReplay && (live?.handle(event) ?? true);
      const cue: Cue = live?.cue(isReplay) ?? { type: event.incoming ? "refuse" : "hang-up" };
      if (isNews) await carrier.command?.(event, cue).catch((error) => this.#commandFailed(live, error));
      return carrier.script?.(event, cue);
    });
  }

  async find(callId: string): Promise<Call | undefined> {
    const call = this.#live.get(callId)?.call ?? (await this.context.store.find(callId));
    return call && this.#endIfOverdue(call);
  }

  async inProgress(): Promise<Call[]> {
    const calls = await Promise.all((await this.context.store.open()).map((call) => this.#endIfOverdue(call)));
    return calls.filter(({ state }) => state !== "ended");
  }

  /** A call in progress on this gateway. */
  async held(callId: string): Promise<LiveCall> {
    const live = this.#live.get(callId);
    if (live) return live;
    const call = await this.#refuseIfElsewhere(callId);
    if (!call) throw new Problem("NOT_FOUND", `There is no call ${callId}.`);
    throw new Problem("NOT_FOUND", `Call ${callId} has ended (${call.endReason}). ${call.warning ?? ""}`.trim());
  }

  /** The line that waits for a media stream with this token. */
  lineFor(token: string): StreamLine | undefined {
    for (const { line } of this.#live.values()) if (line instanceof StreamLine && line.accepts(token)) return line;
    return undefined;
  }

  async #refuseIfElsewhere(callId: string): Promise<Call | undefined> {
    const call = await this.find(callId);
    if (!call || call.state === "ended" || call.gateway === this.#gateway) return call;
    throw new Problem("CONFLICT", `Call ${callId} is held by the gateway ${call.gateway}`, {
      fix: "Use that gateway, and give each gateway a publicUrl of its own.",
    });
  }

  /** Ends a call that is past its deadline with nobody watching it, as after a crash. */
  async #endIfOverdue(call: Call): Promise<Call> {
    const { settings, store, carrier } = this.context;
    const { at, reason } = deadlineOf(call, settings);
    if (call.state === "ended" || this.#live.has(call.callId) || at > Date.now()) return call;
    const ended = advance(call, { type: "ended", reason }, at);
    await store.save(ended);
    if (call.providerCallId && call.provider === settings.provider) {
      carrier.hangUp(call).catch((error) => this.#commandFailed(undefined, error));
    }
    return ended;
  }

  async #admit({ type, callId, incoming, providerCallId }: CarrierEvent, url: string): Promise<LiveCall | undefined> {
    const { settings, store, api } = this.context;
    // A hang-up that overtakes its own ring is noted too, so that the ring starts nothing.
    if (!(incoming || type === "ended") || !(await store.isFirstNewsOf(callId)) || !incoming) return undefined;
    const { inboundPolicy, allowFrom, inboundGreeting: opening } = settings;
    const from = phoneNumberIn(incoming.from) ?? "unknown";
    const to = phoneNumberIn(incoming.to) ?? "unknown";
    const fields: NewCall = { callId, direction: "inbound", mode: "conversation", from, to, opening, webhookUrl: url };
    const isAllowed = inboundPolicy === "open" || (inboundPolicy !== "disabled" && allowFrom.includes(from));
    const live = isAllowed ? await this.#open(fields) : undefined;
    if (live) return live;
    const why = isAllowed ? "maxConcurrentCalls is reached" : `inboundPolicy is "${inboundPolicy}"`;
    const warning = `The call from ${from} was refused, because ${why}.`;
    api.logger.info(warning);
    const refused = { ...this.#record(fields), providerCallId, warning };
    await store.save(advance(refused, { type: "ended", reason: isAllowed ? "busy" : "refused" }, Date.now()));
    return undefined;
  }

  /** A new call with its opening words ready, or none when too many are in progress. */
  async #open(fields: NewCall): Promise<LiveCall | undefined> {
    const { settings, store, carrier, api } = this.context;
    const slot = await store.takeSlot(fields.callId, settings.maxConcurrentCalls, longestCallMs(settings));
    if (!slot) return undefined;
    let warning: string | undefined;
    const timeoutMs = fields.direction === "inbound" ? GREETING_TIMEOUT_MS : undefined;
    const voice =
      settings.streaming.enabled && carrier.stream && fields.webhookUrl
        ? await synthesize(this.context, fields.opening, { timeoutMs }).catch((error: unknown) => {
            warning = `The call is not streamed, and uses the carrier's own voice. ${messageOf(error)}`;
            api.logger.warn(warning);
            return undefined;
          })
        : undefined;
    const call = { ...this.#record(fields), slot, warning, isStreamed: voice !== undefined };
    await store.save(call);
    if (this.#isSuspended) {
      await store.save(advance(call, { type: "ended", reason: "failed" }, Date.now()));
      throw new Problem("CANCELLED", "The voice-call plugin stopped before the call began.");
    }
    const live = this.#hold(call);
    if (voice && live.line instanceof StreamLine) live.line.prepare(voice);
    return live;
  }

  #record(fields: NewCall): Call {
    return {
      ...fields,
      provider: String(this.context.settings.provider),
      state: "initiated",
      startedAt: Date.now(),
      transcript: [],
      isStreamed: false,
      gateway: this.#gateway,
    };
  }

  #hold(call: Call): LiveCall {
    const live = new LiveCall(this.context, call);
    this.#live.set(call.callId, live);
    live.over.addEventListener("abort", () => this.#live.delete(call.callId));
    return live;
  }

  #commandFailed(live: LiveCall | undefined, error: unknown): void {
    if (live) void live.giveUp("failed", messageOf(error));
    else this.context.api.logger.warn(`A call that is not wanted may still be up. ${messageOf(error)}`);
  }
}
