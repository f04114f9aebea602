import type { Approval } from "./store.ts";

/** Control and direction marks could make a request look like another in a terminal or chat, so they are spelled out. */
const visible = (text: string): string =>
  text.replaceAll(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

/** In a fence that nothing inside it can close, so that no chat renders part of it as a link or hides it. */
function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** All that a person needs to judge a request. Nothing is cut short, as the part left out could be the harmful one. */
export function describeApproval({ id, title, description, action, caller, expiresAt }: Approval): string {
  const { conversation: from } = caller;
  const asker = from?.senderId ? `${from.channel}:${from.senderId}` : caller.sessionKey;
  const lines = [
    `${title} (request ${id}, for ${asker}, expires ${timeLeft(expiresAt)})`,
    description,
    action && fenced(`${action.tool} ${JSON.stringify(action.params, null, 2)}`),
  ];
  return visible(lines.filter(Boolean).join("\n"));
}

function timeLeft(until: number): string {
  const minutes = Math.max(Math.round((until - Date.now()) / 60_000), 1);
  return minutes < 120 ? `in ${minutes} min` : `in ${Math.round(minutes / 60)} h`;
}

export const describeOutcome = ({ id, title }: Approval, isApproved: boolean): string =>
  visible(`${isApproved ? "Approved" : "Denied"}: ${title} (request ${id}).`);
