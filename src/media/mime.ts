import mime from "mime";

export const UNKNOWN_MIME = "application/octet-stream";

export type MediaKind = "image" | "audio" | "video" | "document";

/** Where the usual extension is not the first one registered. */
const USUAL_EXTENSIONS: Record<string, string> = {
  "audio/mpeg": "mp3",
  "audio/ogg": "ogg",
  "audio/opus": "opus",
  "audio/flac": "flac",
  "video/quicktime": "mov",
};

/** `Audio/OGG; codecs=opus` becomes `audio/ogg`. */
export function bareMime(type: string | null | undefined): string | undefined {
  return type?.split(";")[0]?.trim().toLowerCase() || undefined;
}

export function mimeOfName(fileName: string | null | undefined): string | undefined {
  return (fileName && mime.getType(fileName)) || undefined;
}

/** With its dot. */
export function extensionOfMime(type: string | null | undefined): string | undefined {
  const bare = bareMime(type);
  const extension = bare && (USUAL_EXTENSIONS[bare] ?? mime.getExtension(bare));
  return extension ? `.${extension}` : undefined;
}

export function kindOfMime(type: string | null | undefined): MediaKind | undefined {
  const family = bareMime(type)?.split("/")[0];
  if (family === "image" || family === "audio" || family === "video") return family;
  return family === "text" || family === "application" ? "document" : undefined;
}

export interface MimeClues {
  buffer?: Uint8Array;
  /** What a header or a sender claims. */
  declared?: string | null;
  fileName?: string;
}

/** The type of a file: from its bytes, else from what was declared, else from its name. */
export async function detectMime({ buffer, declared, fileName }: MimeClues): Promise<string> {
  const sniffed = buffer && bareMime((await (await import("file-type")).fileTypeFromBuffer(buffer))?.mime);
  const claimed = [bareMime(declared), mimeOfName(fileName)].find((type) => type && type !== UNKNOWN_MIME);
  // The bytes show only the container of a voice note, an office file or an SVG.
  const isContainer = /^(video\/(webm|mp4)|application\/(zip|xml|x-cfb))$/.test(sniffed ?? "");
  const isFinerClaim = /^(audio|application|text)\/|svg/.test(claimed ?? "");
  return (isContainer && isFinerClaim ? claimed : (sniffed ?? claimed)) ?? UNKNOWN_MIME;
}

/** Whether chat apps can play it as a voice note. */
export function isVoiceCompatible(type: string | undefined): boolean {
  return /^audio\/(ogg|opus|mpeg|mp3|mp4|x-m4a|m4a)$/.test(bareMime(type) ?? "");
}
