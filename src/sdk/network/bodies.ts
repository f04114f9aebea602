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
