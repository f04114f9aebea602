import { broadcast } from "openclaw/plugin-sdk/host-calls";
import { KeyedAsyncQueue } from "openclaw/plugin-sdk/keyed-async-queue";
import type { PluginLogger } from "openclaw/plugin-sdk/plugin-entry";
import { messageOf } from "openclaw/plugin-sdk/plugin-kit";
import { openRecords } from "openclaw/plugin-sdk/records";
import { CALL_CHANGED } from "../actions.ts";
import { type Call, publicViewOf } from "./call.ts";

/** Longer than any call. After that a replayed webhook finds its call ended. */
const REMEMBER_WEBHOOKS_MS = 24 * 3_600_000;

/** The calls of every gateway that shares the store. Those in progress are apart, so a start reads no history. */
export class CallStore {
  readonly #open = openRecords<Call>("open-calls");
  readonly #ended = openRecords<Call>("ended-calls");
  readonly #slots = openRecords<string>("slots");
  readonly #rung = openRecords<true>("inbound-ids");
  readonly #webhooks = openRecords<true>("webhooks");
  readonly #writes = new KeyedAsyncQueue();
  readonly #log: PluginLogger;

  constructor(log: PluginLogger) {
    this.#log = log;
  }

  save(call: Call): Promise<void> {
    return this.#writes.enqueue(call.callId, async () => {
      await (call.state === "ended" ? this.#archive(call) : this.#open.set(call.callId, call));
      await broadcast(CALL_CHANGED, publicViewOf(call));
    });
  }

  /** Saves without holding up the conversation. The next save makes up for one that fails. */
  saveBehind(call: Call): Promise<void> {
    return this.save(call).catch((error) => this.#log.error(`Call ${call.callId} was not saved: ${messageOf(error)}`));
  }

  settled(): Promise<void> {
    return this.#writes.settled();
  }

  find(callId: string): Promise<Call | undefined> {
    return this.#writes.enqueue(callId, async () => (await this.#open.get(callId)) ?? this.#ended.get(callId));
  }

  async open(): Promise<Call[]> {
    await this.settled();
    return (await this.#open.entries()).map(([, call]) => call);
  }

  async ended(): Promise<Call[]> {
    return (await this.#ended.entries()).map(([, call]) => call);
  }

  /** One of `count` places, or none when all are taken. A place frees itself if its gateway never comes back. */
  async takeSlot(callId: string, count: number, ttlMs: number): Promise<string | undefined> {
    return this.#writes.enqueue("slots", async () => {
      const taken = new Map(await this.#slots.entries());
      for (let slot = 0; slot < count; slot++) {
        if (!taken.has(`${slot}`) && (await this.#slots.add(`${slot}`, callId, ttlMs))) return `${slot}`;
      }
      return undefined;
    });
  }

  /** True once for each inbound call, for good, so that no replay can ring again. */
  isFirstNewsOf(callId: string): Promise<boolean> {
    return this.#rung.add(callId, true);
  }

  isFirstDelivery(webhookKey: string): Promise<boolean> {
    return this.#webhooks.add(webhookKey, true, REMEMBER_WEBHOOKS_MS);
  }

  async #archive(call: Call): Promise<void> {
    await this.#ended.set(call.callId, call);
    await this.#open.take(call.callId);
    if (call.slot && (await this.#slots.get(call.slot)) === call.callId) await this.#slots.take(call.slot);
  }
}
