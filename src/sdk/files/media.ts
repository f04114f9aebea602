import path from "node:path";
import { resolvePaths } from "../../config/paths.ts";
import type { Config } from "../../config/setting.ts";
import { currentLink, findLink } from "../../dialects/link.ts";
import { MAX_MEDIA_BYTES } from "../../media/download.ts";
import {
  bareMime,
  detectMime as detect,
  extensionOfMime,
  isVoiceCompatible,
  kindOfMime,
  type MediaKind,
  mimeOfName,
  UNKNOWN_MIME,
} from "../../media/mime.ts";
import { loadMedia, mediaDirOf, mediaRootsOf, type SavedMedia } from "../../media/store.ts";
import { readByteStreamWithLimit } from "../network/bodies.ts";
import { guardOf, type SsrFPolicy } from "../network/ssrf.ts";

export {
  bareMime as normalizeMimeType,
  extensionOfMime as extensionForMime,
  kindOfMime as kindFromMime,
  mimeOfName as mimeTypeFromFilePath,
};

export const getFileExtension = (source?: string | null): string | undefined =>
  path.extname(source?.replace(/^(https?:[^?#]*).*/i, "$1") ?? "").toLowerCase() || undefined;

/** The name that a file had before it was saved, which put an id after it. */
export const extractOriginalFilename = (file: string): string =>
  path.basename(file).replace(/(?<=.)---[\da-f-]{36}(?=\.\w+$|$)/i, "") || "file.bin";

/** The type of a file, by its bytes, its header or its name. */
export async function detectMime(clues: {
  buffer?: Uint8Array;
  headerMime?: string | null;
  filePath?: string;
}): Promise<string | undefined> {
  const type = await detect({ buffer: clues.buffer, declared: clues.headerMime, fileName: clues.filePath });
  return type === UNKNOWN_MIME ? bareMime(clues.headerMime) : type;
}

export const isVoiceCompatibleAudio = (file: { contentType?: string | null; fileName?: string | null }): boolean =>
  [bareMime(file.contentType), mimeOfName(file.fileName)].some(isVoiceCompatible);

export async function getImageMetadata(image: Uint8Array): Promise<{ width: number; height: number } | null> {
  const { imageSize } = await import("image-size");
  try {
    const { width, height } = imageSize(image);
    return { width, height };
  } catch {
    return null;
  }
}

const paths = () => findLink()?.paths ?? resolvePaths();

export const getMediaDir = (): string => mediaDirOf(paths());

/** The folders that a local file may be sent from. */
export const getAgentScopedMediaLocalRoots = (cfg: Config, agentId?: string): string[] =>
  mediaRootsOf(paths(), cfg, agentId);

export const getDefaultMediaLocalRoots = (): string[] => getAgentScopedMediaLocalRoots(findLink()?.config() ?? {});

export interface WebMediaOptions {
  maxBytes?: number;
  localRoots?: readonly string[] | "any";
  ssrfPolicy?: SsrFPolicy;
  requestInit?: { signal?: AbortSignal };
}

export interface WebMediaResult {
  buffer: Buffer;
  contentType: string;
  fileName?: string;
  kind?: MediaKind;
}

/** Reads a URL or a local file, within the limits of size, address and folder. A number is the most bytes. */
export async function loadWebMedia(
  source: string,
  limits: number | WebMediaOptions = {},
  more?: WebMediaOptions,
): Promise<WebMediaResult> {
  const options: WebMediaOptions = typeof limits === "number" ? { ...more, maxBytes: limits } : limits;
  const media = await loadMedia(source.replace(/^\s*MEDIA:\s*/i, ""), {
    ...guardOf(options.ssrfPolicy),
    maxBytes: options.maxBytes,
    signal: options.requestInit?.signal,
    roots: options.localRoots?.length ? options.localRoots : getDefaultMediaLocalRoots(),
  });
  return { ...media, kind: kindOfMime(media.contentType) };
}

export interface OutboundMediaOptions extends Omit<WebMediaOptions, "localRoots"> {
  mediaLocalRoots?: WebMediaOptions["localRoots"];
  mediaAccess?: Pick<WebMediaOptions, "localRoots">;
}

export const buildOutboundMediaLoadOptions = ({
  mediaLocalRoots,
  mediaAccess,
  ...options
}: OutboundMediaOptions = {}): WebMediaOptions => ({
  ...options,
  localRoots: mediaAccess?.localRoots ?? mediaLocalRoots,
});

export const loadOutboundMediaFromUrl = (source: string, options?: OutboundMediaOptions): Promise<WebMediaResult> =>
  loadWebMedia(source, buildOutboundMediaLoadOptions(options));

/** Keeps a file in the media folder. */
export function saveMediaBuffer(
  buffer: Uint8Array,
  contentType?: string,
  folder?: string,
  maxBytes?: number,
  fileName?: string,
): Promise<SavedMedia> {
  return currentLink().host.channels.saveMedia(buffer, { contentType, folder, maxBytes, fileName });
}

export async function saveMediaStream(
  stream: AsyncIterable<Uint8Array>,
  contentType?: string,
  folder?: string,
  maxBytes: number = MAX_MEDIA_BYTES,
  fileName?: string,
): Promise<SavedMedia> {
  return saveMediaBuffer(await readByteStreamWithLimit(stream, { maxBytes }), contentType, folder, maxBytes, fileName);
}
