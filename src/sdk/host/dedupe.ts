import { lazy } from "../../core/values.ts";
import { loadJsonFile } from "../files/json-files.ts";
import { openRecords } from "../records/records.ts";
import { createDedupeCache, type DedupeCache } from "../values/recent.ts";
import { createDeferred, type Deferred } from "../values/waiting.ts";

export interface DedupeOptions {
  ttlMs: number;
  memoryMaxSize: number;
  namespacePrefix?: string;
  /** Either of these asks for keys to outlast a restart. They are then kept in the gateway's store. */
  pluginId?: string;
  resolveFilePath?(namespace: string): string;
}

export interface Where {
  namespace?: string;
}

export interface PersistentDedupe {
  /** `true` the first time a key is seen. */
  checkAndRecord(key: string, where?: Where): Promise<boolean>;
  hasRecent(key: string, where?: Where): Promise<boolean>;
  /** Nothing needs loading ahead, so this only says how many keys are stored. */
  warmup(namespace?: string): Promise<number>;
  forget(key: string, where?: Where): Promise<boolean>;
  clearMemory(): void;
  memorySize(): number;
}

export const resolvePersistentDedupePluginStateNamespace = (
  where: Where & Pick<DedupeOptions, "namespacePrefix">,
): string => `${where.namespacePrefix ?? "dedupe"}.${where.namespace?.trim() || "global"}`;

export function createPersistentDedupe(options: DedupeOptions): PersistentDedupe {
  const memory: DedupeCache = createDedupeCache({ ttlMs: options.ttlMs, maxSize: options.memoryMaxSize });
  const nameOf = (where?: Where): string => resolvePersistentDedupePluginStateNamespace({ ...options, ...where });
  const stored = (where?: Where) =>
    options.pluginId || options.resolveFilePath ? openRecords(nameOf(where)) : undefined;
  return {
    async checkAndRecord(key, where) {
      if (!key.trim()) return true;
      const isNew = (await stored(where)?.add(key, true, options.ttlMs || undefined)) ?? true;
      return !memory.check(`${nameOf(where)} ${key}`) && isNew;
    },
    hasRecent: async (key, where) =>
      memory.peek(`${nameOf(where)} ${key}`) || (await stored(where)?.get(key)) !== undefined,
    warmup: async (namespace) => (await stored({ namespace })?.entries())?.length ?? 0,
    async forget(key, where) {
      memory.delete(`${nameOf(where)} ${key}`);
      return (await stored(where)?.take(key)) !== undefined;
    },
    clearMemory: memory.clear,
    memorySize: memory.size,
  };
}

export interface ClaimableDedupe extends Omit<PersistentDedupe, "checkAndRecord"> {
  claim(
    key: string,
    where?: Where,
  ): Promise<{ kind: "claimed" | "duplicate" } | { kind: "inflight"; pending: Promise<boolean> }>;
  commit(key: string, where?: Where): Promise<boolean>;
  release(key: string, where?: Where & { error?: unknown }): void;
}

/** A key counts as seen only once it is committed, so that work which failed can be tried again. */
export function createClaimableDedupe(options: DedupeOptions): ClaimableDedupe {
  const { checkAndRecord, ...dedupe } = createPersistentDedupe(options);
  const claims = new Map<string, Deferred<boolean>>();
  const idOf = (key: string, where?: Where): string => `${where?.namespace} ${key}`;
  const take = (key: string, where?: Where): Deferred<boolean> | undefined => {
    const claim = claims.get(idOf(key, where));
    claims.delete(idOf(key, where));
    return claim;
  };
  /** Those who wait on a claim get the outcome of the work that ends it. */
  const settling = (work: Promise<boolean>, key: string, where?: Where): Promise<boolean> =>
    work.finally(() => take(key, where)?.resolve(work));
  return {
    ...dedupe,
    async claim(key, where) {
      const held = claims.get(idOf(key, where));
      if (held) return { kind: "inflight", pending: held.promise };
      const claim = createDeferred<boolean>();
      claim.promise.catch(() => {});
      claims.set(idOf(key, where), claim);
      const seen = dedupe.hasRecent(key, where);
      if (
        await seen.then(
          (isSeen) => !isSeen,
          () => false,
        )
      )
        return { kind: "claimed" };
      await settling(
        seen.then(() => false),
        key,
        where,
      );
      return { kind: "duplicate" };
    },
    commit: (key, where) => settling(checkAndRecord(key, where), key, where),
    release: (key, where) => take(key, where)?.reject(where?.error ?? new Error(`The claim on ${key} was released.`)),
  };
}

/** Brings the keys of an old JSON file, which maps each to when it was seen, into the store. */
export async function migratePersistentDedupeLegacyJsonFile(
  options: DedupeOptions & Where & { filePath: string },
): Promise<Record<"imported" | "skippedExpired" | "skippedExisting", number>> {
  const counts = { imported: 0, skippedExpired: 0, skippedExisting: 0 };
  const records = lazy(() => openRecords(resolvePersistentDedupePluginStateNamespace(options)));
  for (const [key, seenAt] of Object.entries(loadJsonFile<Record<string, number>>(options.filePath) ?? {})) {
    const leftMs = seenAt + options.ttlMs - Date.now();
    if (!(leftMs > 0)) counts.skippedExpired++;
    else counts[(await records().add(key, true, leftMs)) ? "imported" : "skippedExisting"]++;
  }
  return counts;
}

/** Claims a key, waiting out whoever holds it. If that one fails, `mayRetry` says whether to claim again. */
export async function runClaimableDedupeClaimLoop(
  claim: () => ReturnType<ClaimableDedupe["claim"]>,
  mayRetry: (error: unknown, failures: number) => boolean,
): Promise<{ kind: "claimed" | "duplicate" }> {
  for (let failures = 1; ; failures++) {
    const outcome = await claim();
    if (outcome.kind !== "inflight") return outcome;
    const isOpenAgain = await outcome.pending.then(
      () => false,
      (error: unknown) => mayRetry(error, failures),
    );
    if (!isOpenAgain) return { kind: "duplicate" };
  }
}
