import type { Host } from "../host/host.ts";
import { accountsOf } from "./accounts.ts";
import { outboxOf } from "./outbox.ts";
import { queueOf } from "./queue.ts";

const TURN_GRACE_MS = 1500;
const SEND_GRACE_MS = 1500;

export const syncAccounts = (host: Host): Promise<void> => accountsOf(host).sync();

/** Takes up what the last gateway left unanswered or unsent. */
export async function resume(host: Host): Promise<void> {
  await outboxOf(host).resume();
  await queueOf(host).resume();
}

/** A turn that began now would only be cut off, so what has not begun is left for the next gateway. */
export const windDown = (host: Host): void => queueOf(host).lanes.close();

/** Accounts stay connected to the last, because what is in hand goes out through them. */
export async function stop(host: Host): Promise<void> {
  await queueOf(host).stop(TURN_GRACE_MS);
  await outboxOf(host).lanes.stop(SEND_GRACE_MS);
  await accountsOf(host).stop();
}
