import { messageOf } from "../core/errors.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { speechSettings } from "./settings.ts";

const TAG = /\[\[tts]]/gi;

export async function speakToFile(
  host: Host,
  request: { text: string; voice?: string; signal?: AbortSignal },
): Promise<{ file: string; provider: string; voiceCompatible: boolean }> {
  const [{ speak }, { saveMedia }] = await Promise.all([import("./requests.ts"), import("../media/store.ts")]);
  const { audioBuffer, fileExtension, provider, voiceCompatible } = await speak(host, {
    ...request,
    target: "voice-note",
  });
  const saved = await saveMedia(host.paths, audioBuffer, { fileName: `speech${fileExtension}`, folder: "generated" });
  return { file: saved.path, provider, voiceCompatible };
}

/** Adds the reply's own words as audio, when `tts.auto` asks for that. If speech fails, the text goes out alone. */
export async function speakReply(host: Host, reply: Reply, { hadVoice }: { hadVoice?: boolean }): Promise<Reply> {
  const { auto } = speechSettings(host.config.current);
  if (auto === "off" || !reply.text) return reply;
  const text = auto === "tagged" ? reply.text.replaceAll(TAG, "") : reply.text;
  const isWanted = { always: true, inbound: hadVoice, tagged: text !== reply.text }[auto];
  if (!isWanted) return reply;
  const written = { ...reply, text: text.trim() };
  if (reply.isError || reply.mediaUrls?.length) return written;
  try {
    const { file, voiceCompatible } = await speakToFile(host, { text: withoutMarkup(text) });
    return { ...written, mediaUrls: [file], audioAsVoice: voiceCompatible };
  } catch (error) {
    host.log.logger("speech").warn(`A reply goes out unspoken. ${messageOf(error)}`);
    return written;
  }
}

/** A voice would read the marks of Markdown aloud. */
const withoutMarkup = (text: string): string =>
  text.replaceAll(/\[([^[\]]*)]\([^()\s]*\)/g, "$1").replaceAll(/^```.*$|^#{1,6} |^[*-] |\*\*|`/gm, "");
