import { rm } from "node:fs/promises";
import path from "node:path";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { download, type Media, readMedia } from "../../media/download.ts";
import { UNKNOWN_MIME } from "../../media/mime.ts";
import type { SavedMedia } from "../../media/store.ts";
import { guardOf, type SsrFPolicy } from "../network/ssrf.ts";

/** File systems allow 255, and callers add to the name. */
const LONGEST_NAME_BYTES = 200;

export interface SaveWishes {
  maxBytes?: number;
  subdir?: string;
  sourceUrl?: string;
  filePathHint?: string;
  originalFilename?: string;
  fallbackContentType?: string;
}

export interface RemoteMedia extends SaveWishes {
  url: string;
  fetchImpl?: typeof fetch;
  requestInit?: Pick<RequestInit, "headers" | "signal">;
  ssrfPolicy?: SsrFPolicy;
}

export const readRemoteMediaBuffer = ({
  url,
  maxBytes,
  fetchImpl,
  requestInit,
  ssrfPolicy,
}: RemoteMedia): Promise<Media> =>
  download(url, {
    ...guardOf(ssrfPolicy),
    maxBytes,
    fetchImpl,
    headers: requestInit?.headers,
    signal: requestInit?.signal ?? undefined,
  });

async function save(link: PluginLink, media: Media, wishes: SaveWishes): Promise<SavedMedia & { fileName?: string }> {
  const fileName = wishes.originalFilename ?? media.fileName ?? wishes.filePathHint;
  const contentType = media.contentType === UNKNOWN_MIME ? wishes.fallbackContentType : media.contentType;
  const options = { fileName, contentType, folder: wishes.subdir, maxBytes: wishes.maxBytes };
  return { fileName, ...(await link.host.channels.saveMedia(media.buffer, options)) };
}

export const saveRemoteMedia = async (remote: RemoteMedia, link = currentLink()): Promise<SavedMedia> =>
  save(link, await readRemoteMediaBuffer(remote), remote);

/** Keeps the file of a response that the plugin has fetched in its own way. */
export async function saveResponseMedia(
  response: Response,
  wishes: SaveWishes = {},
  link = currentLink(),
): Promise<SavedMedia> {
  const url = URL.parse(wishes.sourceUrl ?? response.url) ?? new URL("https://the-platform/");
  return save(link, await readMedia(response, url, wishes.maxBytes), wishes);
}

export const unlinkIfExists = async (file?: string | null): Promise<void> =>
  file ? rm(file, { force: true }) : undefined;

/** What a plugin throws when a download of its own fails. */
export class MediaFetchError extends Error {
  override readonly name = "MediaFetchError";
  readonly code: string;
  readonly status?: number;

  constructor(code: string, message: string, options?: ErrorOptions & { status?: number }) {
    super(message, options);
    this.code = code;
    this.status = options?.status;
  }
}

/** The last part of a name that a sender chose, without what could mislead a file system or a reader. */
export function sanitizeUntrustedFileName(given: string, fallback: string): string {
  const name = path.win32
    .basename(given.trim())
    .replaceAll(/[\p{Cc}<>:"|?*]/gu, "")
    .trim();
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_NAME_BYTES));
  return /^\.{0,2}$/.test(name) ? fallback : name.slice(0, read);
}
