import { sendMessage } from "../channels/send.ts";
import type { Conversation } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { approversSetting, isApprover } from "./approvers.ts";
import { describeApproval } from "./describe.ts";
import { ANSWER_LABELS, type Approval } from "./store.ts";

/** A longer request would come as a flood of messages that nobody reads to the end. */
const LONGEST_IN_CHAT = 12_000;

export function showInChat({ log }: Host, approval: Approval): Reply {
  const { id, answers } = approval;
  // A pattern or a common word that was blanked out could hide what the person agrees to.
  const text = log.redactData(describeApproval(approval));
  if (text.length > LONGEST_IN_CHAT) {
    return {
      text: `Request ${id} is too long to show here. Read it with "pulseclaw approvals list" before you answer.`,
    };
  }
  return {
    text,
    buttons: [answers.map((answer) => ({ text: ANSWER_LABELS[answer], data: `/approve ${id} ${answer}` }))],
  };
}

/** Shows a request to those who can answer it: in its own chat if an approver asked, and else in theirs. */
export async function announceRequest(host: Host, approval: Approval): Promise<void> {
  const { id, title, caller, approvers: narrowed } = approval;
  host.log.logger("approvals").info(`"${title}" waits for a person: see request ${id} in "pulseclaw approvals list".`);
  host.activity.emit("broadcast", "approval.requested", approval);

  const question = showInChat(host, approval);
  const chat = chatOf(approval);
  const isOwnChat = chat !== undefined && isApprover(host.config.current, chat) && !narrowed?.only && !narrowed?.not;
  if (isOwnChat) return say(host, approval, chat, question);

  const notice = { text: `This needs approval first, and request ${id} is waiting for it.` };
  const directChats = approversSetting(host.config.current).map(({ channel, senderId }): Conversation => {
    const accountId = channel === caller.conversation?.channel ? caller.conversation.accountId : "";
    return { channel, accountId, chatId: senderId, chatType: "direct" };
  });
  await Promise.all([
    chat && say(host, approval, chat, notice),
    ...directChats.map((to) => say(host, approval, to, question)),
  ]);
}

/** Tells the chat that asked what came of a stored request. */
export async function tellAsker(host: Host, approval: Approval, reply: Reply): Promise<void> {
  const { id, caller } = approval;
  host.activity.emit("broadcast", "approval.finished", { id, sessionKey: caller.sessionKey, text: reply.text });
  const chat = chatOf(approval);
  if (chat) await say(host, approval, chat, reply);
}

const chatOf = ({ caller: { conversation } }: Approval): Conversation | undefined =>
  conversation?.channel === "webchat" ? undefined : conversation;

async function say(host: Host, { id, caller }: Approval, conversation: Conversation, reply: Reply): Promise<void> {
  await sendMessage(host, { conversation, reply, origin: "plugin", context: { agentId: caller.agentId } }).catch(
    (error: unknown) => {
      const chat = `${conversation.channel}:${conversation.chatId}`;
      host.log.logger("approvals").warn(`Could not tell ${chat} about request ${id}: ${messageOf(error)}`);
    },
  );
}
