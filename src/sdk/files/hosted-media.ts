import { randomBytes } from "node:crypto";
import { Problem } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import type { Awaitable } from "../../core/values.ts";
import { loadOutboundMediaFromUrl, type OutboundMediaOptions, type WebMediaResult } from "./media.ts";

/** Small enough for one value of a keyed store, once it is base64. */
const CHUNK_BYTES = 36 * 1024;

export interface HostedOutboundMediaMetadata {
  routePath: string;
  token: string;
  contentType?: string;
  fileName?: string;
  expiresAt: number;
  byteLength: number;
}

interface Store<Value> {
  register(key: string, value: Value, options: { ttlMs: number }): Promise<unknown>;
  lookup(key: string): Promise<Value | undefined>;
  entries(): Promise<{ key: string; value: Value }[]>;
  delete(key: string): Promise<unknown>;
  clear(): Promise<unknown>;
}

interface HostingOptions {
  metadataStore: Store<HostedOutboundMediaMetadata>;
  chunkStore: Store<string>;
  ttlMs: number;
  maxEntries?: number;
  maxTotalBytes?: number;
  createId?(): string;
  createToken?(): string;
}

interface Offer extends OutboundMediaOptions {
  mediaUrl: string;
  routePath: string;
  publicBaseUrl: string;
  validateBeforePersist?(media: WebMediaResult): Awaitable<void>;
}

export interface HostedOutboundMediaStore {
  /** Keeps a file for a while, and gives the URL at which the plugin is to serve it. */
  prepareUrl(offer: Offer): Promise<string>;
  readMetadata(id: string): Promise<HostedOutboundMediaMetadata | null>;
  read(id: string): Promise<{ metadata: HostedOutboundMediaMetadata; buffer: Buffer } | null>;
  delete(id: string): Promise<void>;
  cleanupExpired(): Promise<void>;
  clear(): Promise<void>;
}

const chunkKeys = (id: string, byteLength: number): string[] =>
  Array.from({ length: Math.ceil(byteLength / CHUNK_BYTES) }, (_, index) => `${id}:${index}`);

/** For platforms that fetch an attachment from a URL in place of taking an upload. */
export function createHostedOutboundMediaStore(options: HostingOptions): HostedOutboundMediaStore {
  const { metadataStore, chunkStore, ttlMs, maxEntries = 64, maxTotalBytes = Number.POSITIVE_INFINITY } = options;
  const writes = new KeyedQueue();

  async function keep(id: string, metadata: HostedOutboundMediaMetadata, buffer: Buffer): Promise<void> {
    const waiting = await metadataStore.entries();
    const totalBytes = waiting.reduce((sum, { value }) => sum + value.byteLength, buffer.length);
    if (waiting.length >= maxEntries || totalBytes > maxTotalBytes) {
      throw new Problem("LIMIT_EXCEEDED", "Too many attachments are waiting to be fetched", {
        fix: "Try again shortly.",
      });
    }
    for (const [index, key] of chunkKeys(id, buffer.length).entries()) {
      await chunkStore.register(key, buffer.toString("base64", index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES), {
        ttlMs,
      });
    }
    await metadataStore.register(id, metadata, { ttlMs });
  }

  async function readMetadata(id: string): Promise<HostedOutboundMediaMetadata | null> {
    const metadata = await metadataStore.lookup(id);
    return metadata && metadata.expiresAt > Date.now() ? metadata : null;
  }

  async function remove(id: string): Promise<void> {
    const metadata = await metadataStore.lookup(id);
    await metadataStore.delete(id);
    for (const key of chunkKeys(id, metadata?.byteLength ?? 0)) await chunkStore.delete(key);
  }

  return {
    readMetadata,
    delete: remove,
    async prepareUrl({ mediaUrl, routePath, publicBaseUrl, ...offer }) {
      const media = await loadOutboundMediaFromUrl(mediaUrl, offer);
      await offer.validateBeforePersist?.(media);
      const { buffer, contentType, fileName } = media;
      const id = options.createId?.() ?? randomBytes(12).toString("hex");
      const token = options.createToken?.() ?? randomBytes(24).toString("hex");
      const metadata = {
        routePath,
        token,
        contentType,
        fileName,
        expiresAt: Date.now() + ttlMs,
        byteLength: buffer.length,
      };
      await writes.enqueue("", () => keep(id, metadata, buffer));
      return `${publicBaseUrl}${routePath}${id}?token=${token}`;
    },
    async read(id) {
      const metadata = await readMetadata(id);
      if (!metadata) return null;
      const chunks = await Promise.all(chunkKeys(id, metadata.byteLength).map((key) => chunkStore.lookup(key)));
      const buffer = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk ?? "", "base64")));
      return buffer.length === metadata.byteLength ? { metadata, buffer } : null;
    },
    async cleanupExpired() {
      for (const { key, value } of await metadataStore.entries()) if (value.expiresAt <= Date.now()) await remove(key);
    },
    clear: async () => void (await Promise.all([metadataStore.clear(), chunkStore.clear()])),
  };
}

/** Headers that make a browser save the file and never run it. */
export function buildHostedOutboundMediaResponseHeaders(
  metadata: HostedOutboundMediaMetadata,
  { fallbackFileName = "attachment.bin" } = {},
): Record<string, string> {
  const name = metadata.fileName ?? fallbackFileName;
  const encoded = Buffer.from(name).toString("hex").replaceAll(/../g, "%$&");
  return {
    "Content-Type": metadata.contentType ?? "application/octet-stream",
    "Content-Length": String(metadata.byteLength),
    "Content-Disposition": `attachment; filename="${name.replaceAll(/[^\w .-]/g, "_")}"; filename*=UTF-8''${encoded}`,
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
  };
}
