import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import * as v from "valibot";
import type { Paths } from "../config/paths.ts";
import { Problem } from "../core/errors.ts";
import { type Awaitable, memoize } from "../core/values.ts";

const provider = v.string();
const oauth = v.looseObject({
  type: v.literal("oauth"),
  provider,
  access: v.string(),
  refresh: v.optional(v.string(), ""),
  expires: v.optional(v.number(), Number.MAX_SAFE_INTEGER),
  accountId: v.optional(v.string()),
});
export const credentialSchema = v.variant("type", [
  v.looseObject({ type: v.literal("api_key"), provider, key: v.optional(v.string()) }),
  v.looseObject({ type: v.literal("token"), provider, token: v.optional(v.string()) }),
  oauth,
]);
const storeSchema = v.looseObject({ profiles: v.record(v.string(), credentialSchema) });

export type Credential = v.InferOutput<typeof credentialSchema>;
export type OAuthCredential = v.InferOutput<typeof oauth>;
/** By profile id, such as `openai:default`. */
export type Profiles = Readonly<Record<string, Credential>>;

const EMPTY = { version: 1, profiles: {} };

/** Where OpenClaw keeps them too, and in its format, so that a copied state folder brings its keys along. */
const credentialsFile = memoize(({ stateDir }: Paths) =>
  path.join(stateDir, "agents", "main", "agent", "auth-profiles.json"),
);

function readStore(file: string): v.InferOutput<typeof storeSchema> {
  if (!statSync(file, { throwIfNoEntry: false })) return EMPTY;
  try {
    return v.parse(storeSchema, JSON.parse(readFileSync(file, "utf8").trim()));
  } catch {
    // The parser's own message would quote the file, and so a key.
    throw new Problem("CONFIG_INVALID", `${file} cannot be read as a list of stored keys`, {
      fix: "Repair it, or move it away and run `pulseclaw onboard` again.",
    });
  }
}

const lastRead = memoize((_: Paths): { stamp?: string; profiles: Profiles } => ({ profiles: EMPTY.profiles }));

/** The same object until the file changes, which another process may do at any time. */
export function readProfiles(paths: Paths): Profiles {
  const [file, last] = [credentialsFile(paths), lastRead(paths)];
  const stats = statSync(file, { throwIfNoEntry: false });
  const stamp = stats && `${stats.ino} ${stats.mtimeMs} ${stats.size}`;
  if (stamp !== last.stamp) Object.assign(last, { profiles: readStore(file).profiles, stamp });
  return last.profiles;
}

/** A provider's newest profile that holds or names a secret. */
export function profileOf(profiles: Profiles, providerId: string): [id: string, Credential] | undefined {
  return Object.entries(profiles).findLast(
    ([, one]) => one.provider === providerId && (secretOf(one) || referenceIn(one)),
  );
}

/** A profile may name where its secret is kept, in place of holding it. */
export const referenceIn = ({ keyRef, tokenRef }: Credential): unknown => keyRef ?? tokenRef;

export function secretOf(credential: Credential): string | undefined {
  if (credential.type === "oauth") return credential.access;
  return credential.type === "token" ? credential.token : credential.key;
}

/** Changes the profiles under a lock between processes, since a refresh token may be spent only once. */
export async function updateProfiles(paths: Paths, change: (now: Profiles) => Awaitable<Profiles>): Promise<Profiles> {
  const [{ withFileLock }, { default: writeFile }] = await Promise.all([
    import("../core/file-lock.ts"),
    import("write-file-atomic"),
  ]);
  const file = credentialsFile(paths);
  return withFileLock(file, async () => {
    const store = readStore(file);
    const profiles = await change(store.profiles);
    if (profiles !== store.profiles) {
      await writeFile(file, `${JSON.stringify({ ...store, profiles }, null, 2)}\n`, { mode: 0o600 });
    }
    return profiles;
  });
}

/** New profiles go last, which makes them the ones in use. */
export async function storeProfiles(paths: Paths, fresh: Profiles): Promise<void> {
  if (Object.keys(fresh).length === 0) return;
  await updateProfiles(paths, (now) => ({
    ...Object.fromEntries(Object.entries(now).filter(([id]) => !(id in fresh))),
    ...fresh,
  }));
}
