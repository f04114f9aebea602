import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import type { Approval } from "./store.ts";

export async function announceRequest(host: Host, approval: Approval): Promise<void> {
  const { id, title } = approval;
  host.log.logger("approvals").info(`${title} waits for a person: see "pulseclaw approvals list" for request ${id}.`);
  host.activity.emit("broadcast", "approval.requested", approval);
}

export async function tellAsker(host: Host, { id, caller }: Approval, { text }: Reply): Promise<void> {
  host.activity.emit("broadcast", "approval.finished", { id, sessionKey: caller.sessionKey, text });
}
