import { mapProse } from "./chunk.ts";
import type { Inbound } from "./inbox.ts";

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
/** A role at the start of a line, however it is dressed: `System:`, `  **[system]**`, `## System`, `<|im_start|>system`. */
const SYSTEM_LINE =
  /(?<=^|[\v\f\u0085])(?=[\t\p{Zs}\p{Cf}#*_[<|/]*(?:im_start\|>)?(?:system|assistant|developer|internal)(?:[ _-](?:message|event|note|prompt))?(?: \(\w+\))?[ *_|\p{Cf}]*(?:[:：\]>]|$))/gimu;
/** Code is left as it is, but for the very form that the gateway's own notices have. */
const NOTICE_LINE = /^(?=System: \[)/gm;
const LONGEST_NAME = 64;
const LONGEST_QUOTE = 2000;
const LONGEST_BACKGROUND = 20_000;

/** A name that stays on one line and inside the brackets around it. */
export function harmlessName(name: string): string {
  const flat = name.replaceAll(/[\p{Cc}\p{Cf}\s[\]<>():]+/gu, " ").trim();
  return [...flat].slice(0, LONGEST_NAME).join("");
}

/** What the model reads for a message. Neither the sender's name nor their text can start a line of someone else's. */
export function frameForModel({ conversation, quote, background }: Inbound, text: string): string {
  const { chatType, senderName = "", senderId = "unknown" } = conversation;
  const sender = `${harmlessName(senderName)} (${senderId.replaceAll(/[\s\p{Cc}[\]()]/gu, "")})`.trim();
  const said = mapProse(text, (prose) => prose.replaceAll(SYSTEM_LINE, "> ")).replaceAll(NOTICE_LINE, "> ");
  const body = chatType === "group" ? `[From ${sender}] ${said.split(LINE_BREAK).join("\n  ")}` : said;
  const earlier = background && quoted("Earlier in this chat", background.slice(-LONGEST_BACKGROUND));
  return [earlier, quote && quoted("In reply to", quote.slice(0, LONGEST_QUOTE)), body].filter(Boolean).join("\n\n");
}

const quoted = (title: string, text: string): string => `[${title}]\n> ${text.split(LINE_BREAK).join("\n> ")}`;

/** One message of a chat's history. Its later lines are indented, so that they cannot pass for another sender's. */
export const historyLine = (sender: string, text: string): string =>
  `${harmlessName(sender)}: ${text.split(LINE_BREAK).join("\n  ")}`;
