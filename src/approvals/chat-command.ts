import type { CommandCall } from "../agent/command.ts";
import { isProblem } from "../core/errors.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { mayApprove, nameOf } from "./approvers.ts";
import { describeOutcome } from "./describe.ts";
import { deskOf } from "./desk.ts";
import { showInChat } from "./notices.ts";
import type { Answer } from "./store.ts";

const ANSWER_BY_WORD = new Map<string, Answer>([
  ...["allow-once", "allow", "once", "yes"].map((word) => [word, "allow-once"] as const),
  ...["allow-always", "always"].map((word) => [word, "allow-always"] as const),
  ...["deny", "reject", "no"].map((word) => [word, "deny"] as const),
]);

const refusal = (text: string): Reply => ({ text, isError: true });

/** `/approve` lists what is waiting, and `/approve ID [ANSWER]` answers it. */
export async function runApproveCommand(host: Host, { args, caller }: CommandCall): Promise<Reply> {
  if (!mayApprove(caller)) {
    return refusal(`Only an approver may answer requests, and ${nameOf(caller)} is not in approvals.approvers.`);
  }
  const [id, word = "allow-once", extra] = args.split(/\s+/);
  if (!id) return { text: await listWaiting(host, caller) };
  const answer = ANSWER_BY_WORD.get(word.toLowerCase());
  if (!answer || extra) return refusal("Usage: /approve ID [allow-once | allow-always | deny]");
  try {
    return { text: describeOutcome(await deskOf(host).resolve(id, answer, nameOf(caller)), answer !== "deny") };
  } catch (error) {
    if (isProblem(error)) return refusal(error.message);
    throw error;
  }
}

/** A group is shown only its own requests, since the others come from people's private chats. */
async function listWaiting(host: Host, { conversation, sessionKey }: CommandCall["caller"]): Promise<string> {
  const pending = await deskOf(host).store.pending();
  const shown = pending.filter(({ caller }) => conversation?.chatType !== "group" || caller.sessionKey === sessionKey);
  return shown.map((approval) => showInChat(host, approval).text).join("\n\n") || "Nothing is waiting for approval.";
}
