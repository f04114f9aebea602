import type { PluginLink } from "../../dialects/link.ts";

/** How long the id of a handled event is remembered, so that a platform's redelivery is known for one. */
const REMEMBER_MS = 7 * 24 * 3_600_000;

export interface IngressRecord<Payload = unknown> {
  id: string;
  payload: Payload;
  /** Events of one lane are delivered in order. */
  laneKey?: string;
  receivedAt: number;
  /** Orders the events of one millisecond. */
  sequence: number;
  attempts: number;
}

/** Events that a channel has accepted and not yet handled. They outlast a restart. */
export interface ChannelIngressQueue<Payload = unknown> {
  enqueue(
    id: string,
    payload: Payload,
    options?: { laneKey?: string; receivedAt?: number },
  ): Promise<
    | { kind: "accepted"; duplicate: false; record: IngressRecord<Payload> }
    | { kind: "pending" | "completed"; duplicate: true }
  >;
  listPending(): Promise<IngressRecord<Payload>[]>;
  complete(event: string | { id: string }): Promise<boolean>;
}

export function openChannelIngressQueue<Payload>(
  { host: { records } }: PluginLink,
  { accountId = "default" } = {},
): ChannelIngressQueue<Payload> {
  const [pending, handled] = [`ingress-pending.${accountId}`, `ingress-handled.${accountId}`];
  let sequence = 0;
  return {
    async enqueue(id, payload, { laneKey, receivedAt = Date.now() } = {}) {
      const record = { id, payload, laneKey, receivedAt, sequence: sequence++, attempts: 0 };
      if (await records.get(handled, id)) return { kind: "completed", duplicate: true };
      const isNew = await records.add(pending, id, record);
      return isNew ? { kind: "accepted", duplicate: false, record } : { kind: "pending", duplicate: true };
    },
    async listPending() {
      const waiting = (await records.entries(pending)).map(([, record]) => record as IngressRecord<Payload>);
      return waiting.sort((a, b) => a.receivedAt - b.receivedAt || a.sequence - b.sequence);
    },
    async complete(event) {
      const id = typeof event === "string" ? event : event.id;
      await records.set(handled, id, true, REMEMBER_MS);
      return (await records.take(pending, id)) !== undefined;
    },
  };
}
