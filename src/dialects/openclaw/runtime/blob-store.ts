import { Problem } from "../../../core/errors.ts";
import { KeyedQueue } from "../../../core/keyed-queue.ts";
import type { PluginLink } from "../../link.ts";
import type { KeyedStoreOptions } from "./keyed-store.ts";

const MIB = 1024 * 1024;

export interface BlobStoreOptions extends KeyedStoreOptions {
  maxBytesPerEntry?: number;
  maxBytesPerNamespace?: number;
}

interface BlobInfo {
  key: string;
  metadata: unknown;
  sizeBytes: number;
  createdAt: number;
  expiresAt?: number;
}

type Put<Result> = (key: string, bytes: Uint8Array, metadata: unknown, options?: { ttlMs?: number }) => Promise<Result>;

export interface BlobStore {
  register: Put<void>;
  registerIfAbsent: Put<boolean>;
  lookup(key: string): Promise<(BlobInfo & { bytes: Uint8Array }) | undefined>;
  entries(): Promise<BlobInfo[]>;
  delete(key: string): Promise<boolean>;
  deleteExpiredKey(key: string): Promise<BlobInfo | undefined>;
  deleteExpired(): Promise<BlobInfo[]>;
  clear(): Promise<void>;
}

const isExpired = ({ expiresAt }: BlobInfo): boolean => expiresAt !== undefined && expiresAt <= Date.now();

/** Bytes stay in the store until they are asked for. An expired entry's description waits for its owner to collect it. */
export function openBlobStore({ host: { records }, state }: PluginLink, options: BlobStoreOptions): BlobStore {
  const { namespace, maxEntries = 50_000, maxBytesPerEntry = 100 * MIB, maxBytesPerNamespace = 512 * MIB } = options;
  const [infos, bodies] = [`blob-info:${namespace}`, `blob:${namespace}`];
  const writes = new KeyedQueue();
  const inTurn = <T>(write: () => Promise<T>): Promise<T> =>
    writes.enqueue(namespace, () => state.exclusively(infos, write));
  const infoOf = (key: string) => records.get(infos, key) as Promise<BlobInfo | undefined>;
  const all = async (): Promise<BlobInfo[]> =>
    (await records.entries(infos)).map(([, info]) => info as BlobInfo).sort((a, b) => a.createdAt - b.createdAt);

  async function remove(doomed: BlobInfo[]): Promise<BlobInfo[]> {
    for (const { key } of doomed) await Promise.all([records.take(infos, key), records.take(bodies, key)]);
    return doomed;
  }

  const put: Put<void> = async (key, bytes, metadata, { ttlMs = options.defaultTtlMs } = {}) => {
    const others = (await all()).filter((info) => info.key !== key);
    let size = others.reduce((sum, { sizeBytes }) => sum + sizeBytes, bytes.length);
    const evicted: BlobInfo[] = [];
    for (const oldest of others) {
      if (others.length - evicted.length < maxEntries && size <= maxBytesPerNamespace) break;
      evicted.push(oldest);
      size -= oldest.sizeBytes;
    }
    const isTooLarge = bytes.length > maxBytesPerEntry || size > maxBytesPerNamespace;
    if (isTooLarge || (evicted.length > 0 && options.overflowPolicy === "reject-new")) {
      throw new Problem(
        "LIMIT_EXCEEDED",
        `The store "${namespace}" has no room for the ${bytes.length} bytes of "${key}".`,
      );
    }
    await remove(evicted);
    await records.set(bodies, key, Buffer.from(bytes).toString("base64"), ttlMs);
    const createdAt = Date.now();
    await records.set(infos, key, {
      key,
      metadata,
      sizeBytes: bytes.length,
      createdAt,
      expiresAt: ttlMs && createdAt + ttlMs,
    });
  };

  const removeKey = (key: string, when: (info: BlobInfo) => boolean): Promise<BlobInfo | undefined> =>
    inTurn(async () => {
      const info = await infoOf(key);
      return info && when(info) ? (await remove([info]))[0] : undefined;
    });

  return {
    register: (...args) => inTurn(() => put(...args)),
    registerIfAbsent: (...args) => inTurn(async () => !(await infoOf(args[0])) && put(...args).then(() => true)),
    async lookup(key) {
      const [info, body] = await Promise.all([infoOf(key), records.get(bodies, key)]);
      return info && typeof body === "string" ? { ...info, bytes: Buffer.from(body, "base64") } : undefined;
    },
    entries: async () => (await all()).filter((info) => !isExpired(info)),
    delete: async (key) => (await removeKey(key, () => true)) !== undefined,
    deleteExpiredKey: (key) => removeKey(key, isExpired),
    deleteExpired: () => inTurn(async () => remove((await all()).filter(isExpired))),
    clear: () => inTurn(async () => void (await remove(await all()))),
  };
}
