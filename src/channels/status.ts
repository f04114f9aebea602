import { unresolvedReference } from "../config/read.ts";
import type { Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { sql } from "../store/database.ts";
import { accountsOf, type Health } from "./accounts.ts";
import { isUsable, linesOf } from "./find.ts";
import type { Inbound } from "./inbox.ts";
import { outboxOf, type Parcel } from "./outbox.ts";

/** Built from named fields only, so that nothing a plugin knows of an account can slip into it. */
export interface AccountStatus extends Partial<Health> {
  channel: string;
  label: string;
  plugin: string;
  accountId: string;
  enabled: boolean;
  configured: boolean;
  state: "connected" | "running" | "restarting" | "standby" | "ready" | "disabled" | "not configured" | "error";
  dmPolicy?: string;
}

export interface ChannelsStatus {
  accounts: AccountStatus[];
  /** Messages that wait to be answered and to be sent, and those that `listUndelivered` shows. */
  queue: { inbound: number; outbound: number; undelivered: number };
}

export async function channelsStatus(host: Host): Promise<ChannelsStatus> {
  const config = host.config.current;
  const accounts = (await linesOf(host)).map((line): AccountStatus => {
    const { channel, account, scope, settings } = line;
    const health = accountsOf(host).healthOf(line);
    const section = ["channels", channel.id];
    const error =
      unresolvedReference(config, [...section, "accounts", account.id]) ??
      unresolvedReference(config, section) ??
      account.error;
    let state: AccountStatus["state"] = account.enabled ? "not configured" : "disabled";
    if (error) state = "error";
    else if (health?.standby) state = "standby";
    else if (health) state = health.running ? (health.connected ? "connected" : "running") : "restarting";
    else if (isUsable(line)) state = "ready";
    return {
      channel: channel.id,
      label: channel.label,
      plugin: scope.id,
      accountId: account.id,
      enabled: account.enabled,
      configured: account.configured,
      dmPolicy: account.dmPolicy ?? settings.dmPolicy ?? "pairing",
      state,
      ...health,
      lastError: error ? host.log.redact(error) : health?.lastError,
    };
  });
  return { accounts, queue: await queueSizes(host) };
}

export async function queueSizes(host: Host): Promise<ChannelsStatus["queue"]> {
  const queue = await host.db.first<ChannelsStatus["queue"]>(sql`
    SELECT
      (SELECT COUNT(*) FROM inbox WHERE state IN ('waiting', 'running', 'acted')) AS inbound,
      (SELECT COUNT(*) FROM outbox WHERE state IN ('waiting', 'sending')) AS outbound,
      (SELECT COUNT(*) FROM outbox WHERE state IN ('failed', 'uncertain'))
        + (SELECT COUNT(*) FROM inbox WHERE state = 'interrupted') AS undelivered`);
  return queue as ChannelsStatus["queue"];
}

/** A send that failed or may have, or a turn that was cut off. Each stays until the operator deals with it. */
export interface Undelivered extends Pick<Conversation, "channel" | "accountId" | "chatId" | "messageId"> {
  id: string;
  state: "failed" | "uncertain" | "interrupted";
  text: string;
  error: string;
  createdAt: number;
}

export async function listUndelivered({ db }: Host, limit: number): Promise<Undelivered[]> {
  const rows = await db.all<Pick<Undelivered, "state" | "error" | "createdAt"> & { id: number; body: string }>(sql`
    SELECT id, state, error, body, created_at AS "createdAt" FROM outbox WHERE state IN ('failed', 'uncertain')
    UNION ALL SELECT id, state, error, body, created_at FROM inbox WHERE state = 'interrupted'
    ORDER BY 5 DESC LIMIT ${limit}`);
  return rows.map(({ id, body, ...row }) => {
    const stored: Inbound | Parcel = JSON.parse(body);
    const { channel, accountId, chatId, messageId } = "to" in stored ? stored.to : stored.conversation;
    const text = "to" in stored ? (stored.part.text ?? stored.part.mediaUrls?.[0] ?? "") : stored.text;
    return { id: `${"to" in stored ? "out" : "in"}-${id}`, ...row, channel, accountId, chatId, messageId, text };
  });
}

const numberIn = (id: string, box: string): number => Number(new RegExp(`^${box}-(\\d{1,15})$`).exec(id)?.[1] ?? 0);

const unknown = (what: string, id: string): Problem =>
  new Problem("NOT_FOUND", `There is no ${what} "${id}"`, { fix: 'See them with "pulseclaw message undelivered".' });

export async function retryUndelivered(host: Host, id: string): Promise<void> {
  const row = await host.db.first<{ lane: string }>(sql`
    UPDATE outbox SET state = 'waiting', attempts = 0, due_at = 0, created_at = ${Date.now()}
    WHERE id = ${numberIn(id, "out")} AND state IN ('failed', 'uncertain') RETURNING lane`);
  if (!row) throw unknown("failed or uncertain send", id);
  outboxOf(host).lanes.wake(row.lane);
}

export async function dismissUndelivered({ db }: Host, id: string): Promise<void> {
  const changes = await db.batch([
    sql`DELETE FROM outbox WHERE id = ${numberIn(id, "out")} AND state IN ('failed', 'uncertain')`,
    sql`UPDATE inbox SET state = 'done', body = '' WHERE id = ${numberIn(id, "in")} AND state = 'interrupted'`,
  ]);
  if (!changes.includes(1)) throw unknown("undelivered message", id);
}
