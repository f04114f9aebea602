import { applySendingHooks } from "../agent/sending.ts";
import type { Conversation } from "../core/caller.ts";
import type { HookContext } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import type { Deliver, Part, SendOutcome } from "./channel.ts";
import { chunkMarkdown, paragraphsOf } from "./chunk.ts";
import { callChannel, type Line } from "./find.ts";
import type { Parcel } from "./outbox.ts";

/** Under the shortest limit among the usual platforms. */
const LONGEST_CAPTION = 1000;

interface Letter {
  to: Conversation;
  reply: Reply;
  context: HookContext;
  /** Absent when a plugin hands in messages without having registered a channel. */
  line?: Line;
  /** Leaves the text in one part, for a plugin that cuts it itself. */
  isUncut?: boolean;
}

/** Passes a reply through the sending hooks and cuts it into parts that the channel takes. Cancelled, it has none. */
export async function pack(host: Host, letter: Letter): Promise<Parcel[]> {
  const { to, context, line, isUncut } = letter;
  const given = line?.channel.showsButtons ? letter.reply : spellOutButtons(letter.reply);
  const reply = await applySendingHooks(host, { ...context, conversation: to }, given);
  if (!reply) return [];
  const parts = await partsOf(host, { ...letter, reply });
  return parts.map((part, index) =>
    index < parts.length - 1
      ? { to, context, part, isUncut }
      : { to, context, part, isUncut, wholeText: reply.text ?? "" },
  );
}

export async function partsOf(host: Host, { to, reply, context, line, isUncut }: Letter): Promise<Part[]> {
  const { text = "", mediaUrls = [], buttons, channelData, ...shared } = reply;
  const parts: Part[] = (isUncut ? [text] : await split(text, line))
    .filter((chunk) => chunk.trim())
    .map((chunk) => ({ ...shared, text: chunk }));
  if (parts.length === 0 && mediaUrls.length === 0 && channelData) parts.push({ ...shared, text: "" });
  if (mediaUrls.length > 0) {
    const { outgoingFile } = await import("./media.ts");
    // A short text travels as the caption of the first file, unless the plugin's media adapter may not know of captions.
    const isCaption = parts.length === 1 && text.length <= LONGEST_CAPTION && !line?.channel.needsLocalFiles;
    const caption = isCaption ? parts.pop()?.text : undefined;
    for (const [index, source] of mediaUrls.entries()) {
      const file = await outgoingFile(host, source, { ...context, conversation: to }, line);
      parts.push({ ...shared, ...file, text: index === 0 ? caption : undefined });
    }
  }
  return parts.map((part, index) => (index < parts.length - 1 ? part : { ...part, buttons, channelData }));
}

/** Cuts a part that was left whole, and sends its pieces. Once one has arrived, a failure must not repeat it. */
export async function sendInPieces(line: Line, part: Part, send: Deliver): Promise<SendOutcome> {
  const texts = part.mediaUrls?.length ? [] : (await split(part.text ?? "", line)).filter((text) => text.trim());
  const pieces = [...texts.slice(0, -1).map((text) => ({ text })), { ...part, text: texts.at(-1) ?? part.text }];
  let outcome: SendOutcome = {};
  for (const [index, piece] of pieces.entries()) {
    outcome = await send(piece);
    if (outcome.failure) return index > 0 ? { ...outcome, failure: "uncertain" } : outcome;
  }
  return outcome;
}

/** Where nothing can be pressed, the reader is told what to type. */
function spellOutButtons({ buttons, ...reply }: Reply): Reply {
  const choices = (buttons ?? []).flat().filter(({ data }) => !reply.text?.includes(data));
  if (choices.length === 0) return reply;
  return { ...reply, text: [reply.text ?? "", ...choices.map(({ text, data }) => `${text}: ${data}`)].join("\n") };
}

async function split(text: string, line?: Line): Promise<string[]> {
  if (!line) return [text];
  const { channel, account, settings } = line;
  const limit = Math.min(
    settings.textChunkLimit ?? Number.POSITIVE_INFINITY,
    account.textLimit ?? Number.POSITIVE_INFINITY,
  );
  const pieces: string[][] = [];
  for (const piece of settings.chunkMode === "newline" ? paragraphsOf(text) : [text]) {
    const own =
      channel.split && piece.length > limit
        ? await callChannel(line, "chunker", () => channel.split?.(piece, limit))
        : undefined;
    pieces.push(own ?? chunkMarkdown(piece, limit));
  }
  return pieces.flat();
}
