import path from "node:path";
import { Problem } from "../core/errors.ts";
import { type FetchGuard, guardedFetch } from "./guarded-fetch.ts";
import { detectMime } from "./mime.ts";

export const MAX_MEDIA_BYTES = 20 * 1024 * 1024;

/** A file in memory. */
export interface Media {
  buffer: Buffer;
  contentType: string;
  fileName?: string;
}

export interface DownloadOptions extends FetchGuard {
  maxBytes?: number;
  headers?: RequestInit["headers"];
  signal?: AbortSignal;
}

/** Fetches a file within limits of size and time, and from a private address only when that is allowed. */
export async function download(input: string | URL, options: DownloadOptions = {}): Promise<Media> {
  const { response, url } = await guardedFetch(input, { headers: options.headers, signal: options.signal }, options);
  return readMedia(response, url, options.maxBytes);
}

/** The file that a response holds. */
export async function readMedia(response: Response, url: URL, maxBytes = MAX_MEDIA_BYTES): Promise<Media> {
  if (!response.ok) {
    await response.body?.cancel();
    throw new Problem("UPSTREAM_FAILED", `${url.host} answered HTTP ${response.status} instead of the file.`);
  }
  const buffer = await readBody(response, maxBytes, `The download from ${url.host}`);
  const fileName = fileNameOf(response, url);
  const declared = response.headers.get("content-type");
  return { buffer, contentType: await detectMime({ buffer, declared, fileName }), fileName };
}

/** A whole body. It stops reading as soon as there is more than `maxBytes`, counted after decompression. */
export async function readBody(response: Response, maxBytes: number, subject: string): Promise<Buffer> {
  if (Number(response.headers.get("content-length")) > maxBytes) {
    await response.body?.cancel();
    throw tooLarge(subject, maxBytes);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(subject, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function tooLarge(subject: string, maxBytes: number): Problem {
  const limit = maxBytes < 1024 * 1024 ? `${maxBytes} bytes` : `${Number((maxBytes / 1024 / 1024).toFixed(1))} MiB`;
  return new Problem("LIMIT_EXCEEDED", `${subject} exceeds the limit of ${limit}.`);
}

function fileNameOf({ headers }: Response, url: URL): string | undefined {
  const { unescape: decode } = process.getBuiltinModule("node:querystring");
  const disposition = headers.get("content-disposition") ?? "";
  const encoded = /filename\*\s*=\s*[\w-]*'[\w-]*'([^;\s]+)/i.exec(disposition)?.[1];
  const plain = /filename\s*=\s*(?:"([^"]*)"|([^;\s]+))/i.exec(disposition);
  const name = encoded ? decode(encoded) : (plain?.[1] ?? plain?.[2] ?? decode(url.pathname));
  return path.win32.basename(name) || undefined;
}
