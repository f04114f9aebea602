import { Problem } from "../core/errors.ts";
import { fire } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { sql } from "../store/database.ts";

/** 32 signs, without those that look alike, so that a code holds 40 bits. */
const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 8;
const CODE_LIFE_MS = 60 * 60_000;
const MOST_PENDING = 3;

export interface Sender {
  channel: string;
  accountId: string;
  senderId: string;
}

export interface PairingRequest extends Sender {
  /** Null once the sender is approved. */
  code: string | null;
  name: string | null;
  createdAt: number;
}

const oldestValid = (): number => Date.now() - CODE_LIFE_MS;

/** Asks that a stranger be admitted. `code` is empty when too many are waiting already. */
export async function requestPairing(
  host: Host,
  sender: Sender,
  name?: string,
): Promise<{ code: string; created: boolean }> {
  const { channel, accountId, senderId } = sender;
  const code = Array.from(
    crypto.getRandomValues(new Uint8Array(CODE_LENGTH)),
    (byte) => ALPHABET[byte % ALPHABET.length],
  ).join("");
  const [, inserted] = await host.db.batch([
    sql`DELETE FROM pairing WHERE channel = ${channel} AND code IS NOT NULL AND created_at < ${oldestValid()}`,
    sql`
      INSERT INTO pairing SELECT ${channel}, ${accountId}, ${senderId}, ${code}, ${name?.slice(0, 100) ?? null}, CAST(${Date.now()} AS BIGINT)
      WHERE (SELECT COUNT(*) FROM pairing WHERE channel = ${channel} AND account_id = ${accountId} AND code IS NOT NULL) < ${MOST_PENDING}
      ON CONFLICT DO NOTHING`,
  ]);
  if (inserted) {
    host.scope.log.info(`${JSON.stringify(senderId)} asks to pair on ${channel}. See "pulseclaw pairing list".`);
    host.activity.emit("broadcast", "pairing.requested", sender);
    void fire(host, "channelPairingRequested", { ...sender, code }, {});
    return { code, created: true };
  }
  const earlier = await host.db.first<{ code: string | null }>(sql`
    SELECT code FROM pairing WHERE channel = ${channel} AND account_id = ${accountId} AND sender_id = ${senderId}`);
  if (!earlier)
    host.scope.log.debug(`${JSON.stringify(senderId)} got no pairing code: ${MOST_PENDING} are waiting on ${channel}.`);
  return { code: earlier?.code ?? "", created: false };
}

/** Requests that still wait, and senders who were approved, oldest first. */
export function listPairings(host: Host): Promise<PairingRequest[]> {
  return host.db.all(sql`
    SELECT channel, account_id AS "accountId", sender_id AS "senderId", code, name, created_at AS "createdAt"
    FROM pairing WHERE code IS NULL OR created_at >= ${oldestValid()} ORDER BY created_at`);
}

/** Only the operator reaches this. A code does nothing in a chat, so trying codes there gains nobody anything. */
export async function approvePairing(host: Host, channel: string, code: string): Promise<Sender> {
  const sender = await host.db.first<Sender>(sql`
    UPDATE pairing SET code = NULL
    WHERE channel = ${channel} AND code = ${code.trim().toUpperCase()} AND created_at >= ${oldestValid()}
    RETURNING channel, account_id AS "accountId", sender_id AS "senderId"`);
  if (sender) return sender;
  throw new Problem("NOT_FOUND", `No request on "${channel}" has the code ${code}`, {
    fix: 'Codes last an hour. See those that wait with "pulseclaw pairing list".',
  });
}

export async function revokePairing(host: Host, channel: string, senderId: string): Promise<void> {
  if (await host.db.run(sql`DELETE FROM pairing WHERE channel = ${channel} AND sender_id = ${senderId}`)) return;
  throw new Problem("NOT_FOUND", `"${senderId}" is not paired on "${channel}"`, {
    fix: 'See who is with "pulseclaw pairing list --approved".',
  });
}

export async function isPaired(host: Host, { channel, accountId, senderId }: Sender): Promise<boolean> {
  const row = await host.db.first(sql`
    SELECT 1 FROM pairing WHERE channel = ${channel} AND account_id = ${accountId} AND sender_id = ${senderId} AND code IS NULL`);
  return row !== undefined;
}

export async function pairedSenders(host: Host, channel: string, accountId: string): Promise<string[]> {
  const rows = await host.db.all<{ sender_id: string }>(sql`
    SELECT sender_id FROM pairing WHERE channel = ${channel} AND account_id = ${accountId} AND code IS NULL`);
  return rows.map((row) => row.sender_id);
}
