import { mapProse } from "./chunk.ts";
import type { Inbound } from "./inbox.ts";

const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
const SYSTEM_LINE =
  /^(?=\p{Cf}*[[<]?(?:system|assistant|developer|internal)(?: (?:message|event|note))?(?: \(\w+\))? ?[:\]>])/gimu;
const LONGEST_NAME = 64;
const LONGEST_QUOTE = 2000;

/** A name that stays on one line and inside the brackets around it. */
export function harmlessName(name: string): string {
  const flat = name.replaceAll(/[\p{Cc}\p{Cf}\s[\]<>():]+/gu, " ").trim();
  return [...flat].slice(0, LONGEST_NAME).join("");
}

/** What the model reads for a message. Neither the sender's name nor their text can start a line of someone else's. */
export function frameForModel({ conversation, quote }: Inbound, text: string): string {
  const { chatType, senderName = "", senderId = "unknown" } = conversation;
  const sender = `${harmlessName(senderName)} (${senderId.replaceAll(/[\s\p{Cc}[\]()]/gu, "")})`.trim();
  const body =
    chatType === "group"
      ? `[From ${sender}] ${text.split(LINE_BREAK).join("\n  ")}`
      : mapProse(text, (prose) => prose.replaceAll(SYSTEM_LINE, "> "));
  if (!quote) return body;
  return `[In reply to]\n> ${quote.slice(0, LONGEST_QUOTE).split(LINE_BREAK).join("\n> ")}\n\n${body}`;
}
