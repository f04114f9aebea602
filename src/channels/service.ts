import { messageOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { accountsOf } from "./accounts.ts";
import { outboxOf } from "./outbox.ts";
import { queueOf } from "./queue.ts";

const TURN_GRACE_MS = 1500;
const SEND_GRACE_MS = 1500;
const SWEEP_EVERY_MS = 2000;

export const syncAccounts = (host: Host): Promise<void> => accountsOf(host).sync();

/** Takes up what the last gateway left unanswered or unsent. */
export async function resume(host: Host): Promise<void> {
  if (host.cluster.isShared) {
    followOthers(host);
    await (await import("./webhooks.ts")).shareWebhooks(host);
  }
  await sweep(host);
}

/** A gateway that dies says nothing, so the others keep looking for what it left. */
function followOthers(host: Host): void {
  const { cluster, scope } = host;
  const look = (): Promise<void> => sweep(host).catch((error: unknown) => scope.log.debug(messageOf(error)));
  const timer = setInterval(look, SWEEP_EVERY_MS);
  scope.onClose("looking for messages", () => clearInterval(timer));
  cluster.on("lane", ({ box, lane, to }) => {
    if (to === cluster.id || accountsOf(host).isHere(to)) (box === "inbox" ? queueOf : outboxOf)(host).lanes.wake(lane);
  });
}

async function sweep(host: Host): Promise<void> {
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
