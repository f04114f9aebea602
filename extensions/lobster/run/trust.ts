import { createHash } from "node:crypto";
import { openRecords, type PluginRecords } from "openclaw/plugin-sdk/records";
import type { Sources } from "../language/workflow-file.ts";
import type { Run } from "./run.ts";
import type { Scripts } from "./scripts.ts";

const trusted = (): PluginRecords<Scripts> => openRecords("trusted");

/** One hash for a file and all that it calls, so that a trusted file cannot be led into an untrusted one. */
function hashOf(sources: Sources): string {
  return createHash("sha256")
    .update(JSON.stringify(Object.values(sources)))
    .digest("hex");
}

/** The scripts that a file is trusted with. Nothing, if it is not trusted. */
export async function trustOf(source: Run["source"]): Promise<Scripts | undefined> {
  return "file" in source ? trusted().get(hashOf(source.sources)) : undefined;
}

/** A person ran or approved this, so from now on the same content with the same scripts needs only its own gates. */
export async function trust(run: Run): Promise<void> {
  if (!("file" in run.source)) return;
  await trusted().set(hashOf(run.source.sources), { ...(await trustOf(run.source)), ...run.scripts });
  run.isTrusted = true;
}
