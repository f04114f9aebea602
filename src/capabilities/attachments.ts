import type { Caller } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import { announce } from "../core/hooks.ts";
import type { ImagePart } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { keepForChat } from "../media/chat-files.ts";
import { detectMime, kindOfMime, mimeOfName } from "../media/mime.ts";
import { loadMedia } from "../media/store.ts";
import { maxBytesToUnderstand, understand } from "./requests.ts";

const MOST_ATTACHMENTS = 20;
/** What every vision model accepts. Any other picture would fail each later turn of its session. */
const MODEL_IMAGE = { types: /^image\/(png|jpeg|gif|webp)$/, maxBytes: 5 * 1024 * 1024 };

export interface Attachment {
  /** A file that the channel saved, or a URL. */
  path: string;
  contentType?: string;
}

interface Reading {
  note: string;
  image?: ImagePart;
  transcript?: string;
}

/** Turns what came with a message into what a model can take in. What cannot be read is said so, and the turn goes on. */
export async function understandAttachments(
  host: Host,
  {
    text,
    attachments,
    caller,
    signal,
  }: { text: string; attachments: Attachment[]; caller: Caller; signal?: AbortSignal },
): Promise<{ text: string; images: ImagePart[]; hadVoice: boolean }> {
  await keepForChat(
    host,
    caller,
    attachments.map(({ path }) => path),
  );
  const readings = await Promise.all(
    attachments.map((attachment, index): Promise<Reading> | Reading => {
      if (index >= MOST_ATTACHMENTS) return { note: `[Attached, not opened: ${attachment.path}]` };
      return read(host, attachment, signal).catch((error: unknown) => ({
        note: unreadable(host, error, attachment.path),
      }));
    }),
  );
  const body = [text, ...readings.map(({ note }) => note)].filter(Boolean).join("\n\n");
  const transcript = readings.flatMap((reading) => reading.transcript ?? []).join("\n");
  if (transcript) {
    const { channel: channelId, chatId: conversationId, senderId: from } = caller.conversation ?? {};
    await announce(
      host,
      "message:transcribed",
      { transcript, body: text, bodyForAgent: body, channelId, conversationId, from },
      caller,
    );
  }
  return { text: body, images: readings.flatMap(({ image }) => image ?? []), hadVoice: transcript !== "" };
}

async function read(host: Host, { path, contentType }: Attachment, signal?: AbortSignal): Promise<Reading> {
  const claimed = kindOfMime(contentType ?? mimeOfName(path));
  if (claimed === "document" && contentType !== "application/octet-stream") return { note: `[Attached file: ${path}]` };
  const maxBytes = maxBytesToUnderstand(host, !claimed || claimed === "document" ? "video" : claimed);
  const loaded = await loadMedia(path, { roots: "any", maxBytes, signal });
  const media = {
    ...loaded,
    contentType: await detectMime({ ...loaded, declared: contentType ?? loaded.contentType }),
  };
  const kind = kindOfMime(media.contentType);
  if (!kind || kind === "document") return { note: `[Attached file: ${path}]` };
  if (MODEL_IMAGE.types.test(media.contentType) && media.buffer.length <= MODEL_IMAGE.maxBytes) {
    const image = { type: "image", data: media.buffer.toString("base64"), mimeType: media.contentType } as const;
    return { note: `[Attached picture: ${path}]`, image };
  }
  const { text } = await understand(host, kind, { ...media, signal });
  return kind === "audio"
    ? { note: `[Voice note, transcribed]\n${text}`, transcript: text }
    : { note: `[Attached ${kind}, described]\n${text}` };
}

/** Puts pictures into words, for a model that cannot see. */
export async function describeImages(host: Host, images: ImagePart[], signal?: AbortSignal): Promise<string> {
  const notes = images.map(({ data, mimeType }) =>
    understand(host, "image", { buffer: Buffer.from(data, "base64"), contentType: mimeType, signal }).then(
      ({ text }) => `[Attached image, described]\n${text}`,
      (error: unknown) => unreadable(host, error, "a picture"),
    ),
  );
  return (await Promise.all(notes)).join("\n\n");
}

function unreadable(host: Host, error: unknown, name: string): string {
  host.log.logger("media").warn(`An attachment was not understood. ${messageOf(error)}`);
  return `[Attached, but you cannot take it in, so tell the sender: ${name}. ${messageOf(error)}]`;
}
