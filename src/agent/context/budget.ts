import type { Message } from "../../core/messages.ts";

/** By bytes, so that scripts which cost more tokens a letter count for more. */
export const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;
const TOKENS_PER_MESSAGE = 4;

const tokensOfText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

function tokensOfMessage({ content }: Message): number {
  if (typeof content === "string") return TOKENS_PER_MESSAGE + tokensOfText(content);
  let tokens = TOKENS_PER_MESSAGE;
  for (const part of content) {
    if (part.type === "image") tokens += TOKENS_PER_IMAGE;
    else if (part.type === "toolCall") tokens += tokensOfText(part.name + JSON.stringify(part.arguments));
    else tokens += tokensOfText(part.type === "text" ? part.text : part.thinking);
  }
  return tokens;
}

export function estimateTokens(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + tokensOfMessage(message), 0);
}

/**
 * Where the longest run of whole turns begins that ends the history and fits in `tokens`.
 * A turn starts at a user's message, so a cut there never parts a tool call from its result.
 */
export function startOfRecent(messages: readonly Message[], tokens: number): number {
  let [start, used] = [messages.length, 0];
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    used += tokensOfMessage(message);
    if (used > tokens) break;
    if (message.role === "user" && messages[index + 1]?.role !== "toolResult") start = index;
  }
  return start;
}
