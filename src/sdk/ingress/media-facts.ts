import type { Fields } from "../../core/values.ts";
import { kindOfMime, mimeOfName } from "../../media/mime.ts";

interface MediaFact {
  path?: string;
  url?: string;
  contentType?: string;
  kind?: string;
}

const PLURALS: Record<string, string> = { audio: "audio attachments", document: "files" };

const kindOf = ({ kind, contentType, url, path }: MediaFact): string =>
  [kind, kindOfMime(contentType), kindOfMime(mimeOfName(url)), kindOfMime(mimeOfName(path))].find(
    (it) => it && it !== "unknown",
  ) ?? "attachment";

/** Stands for a message's attachments where only text can go: `<media:image> (2 images)`. */
export function formatMediaPlaceholderText(media: MediaFact[]): string {
  const kinds = new Set(media.map(kindOf));
  const [first] = kinds;
  if (!first) return "";
  const mixed = kinds.has("attachment") ? "attachment" : "document";
  const kind = kinds.size === 1 ? first : mixed;
  return media.length === 1 ? `<media:${kind}>` : `<media:${kind}> (${media.length} ${PLURALS[kind] ?? `${kind}s`})`;
}

/** Attachments in the flat fields of an older context. The lists keep one place for each file. */
export function buildChannelInboundMediaPayload(media?: MediaFact[] | null): Fields {
  const fields = (name: string, read: (fact: MediaFact) => string | undefined): Fields => {
    const values = (media ?? []).map(read);
    return { [name]: values[0], [`${name}s`]: values.some(Boolean) ? values.map((value) => value ?? "") : undefined };
  };
  return {
    ...fields("MediaPath", ({ path }) => path),
    ...fields("MediaUrl", ({ url, path }) => url ?? path),
    ...fields("MediaType", ({ contentType, kind }) => contentType ?? kind),
  };
}
