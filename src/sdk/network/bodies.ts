import { Problem } from "../../core/errors.ts";
import { tooLarge } from "../../media/download.ts";

interface Overflow {
  onOverflow?(sizes: { size: number; maxBytes: number }): Error;
}

/** All of a stream. It stops reading as soon as there is too much. */
export async function readByteStreamWithLimit(
  stream: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array>,
  { maxBytes, onOverflow }: Overflow & { maxBytes: number },
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
    size += Buffer.byteLength(chunk);
    if (size > maxBytes) throw onOverflow?.({ size, maxBytes }) ?? tooLarge("The content", maxBytes);
  }
  return Buffer.concat(chunks);
}

export const readResponseWithLimit = (response: Response, maxBytes: number, options?: Overflow): Promise<Buffer> =>
  readByteStreamWithLimit(response.body ?? [], { ...options, maxBytes });

export const bufferToBlobPart = (buffer: Uint8Array): Uint8Array<ArrayBuffer> => new Uint8Array(buffer);

export const estimateBase64DecodedBytes = (base64: string): number =>
  Buffer.byteLength(base64.replaceAll(/\s/g, ""), "base64");

/** The same base64 without white space and with its padding, or nothing if it is not base64. */
export function canonicalizeBase64(base64: string): string | undefined {
  const canonical = Buffer.from(base64, "base64").toString("base64");
  const digits = (text: string): string => text.replaceAll(/\s|={1,2}\s*$/g, "");
  return canonical && digits(canonical) === digits(base64) ? canonical : undefined;
}

/** The same response, which calls `release` when its body has been read or cancelled. */
export function responseWithRelease(response: Response, release: () => unknown): Response {
  if (!response.body) {
    release();
    return response;
  }
  const { readable, writable } = new TransformStream();
  response.body.pipeTo(writable).then(release, release);
  return new Response(readable, response);
}

export function parseMediaContentLength(header: string | null): number | null {
  if (header === null) return null;
  const [length = "", ...others] = new Set(header.split(",").map((value) => value.trim()));
  if (others.length > 0 || !/^\d{1,15}$/.test(length))
    throw new Problem("UPSTREAM_FAILED", `"${header}" is not a content length.`);
  return Number(length);
}
