import * as v from "valibot";
import { messageOf, Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { isRecord, trimmedText, valueAt } from "../core/values.ts";
import { parseDocument, readText } from "./document.ts";
import type { Environment } from "./environment.ts";
import { resolveUserPath } from "./paths.ts";
import type { Config } from "./setting.ts";

/** A secret that is kept elsewhere, by a provider under `secrets.providers`. */
export interface SecretRef {
  source: "env" | "file" | "exec" | "store";
  provider?: string;
  id: string;
}

export function isSecretRef(value: unknown): value is SecretRef {
  if (!isRecord(value) || typeof value.id !== "string") return false;
  const hasOnlyItsKeys = Object.keys(value).every((key) => ["source", "provider", "id"].includes(key));
  return hasOnlyItsKeys && Object.hasOwn(SOURCES, String(value.source));
}

/**
 * The secret that a string or a reference stands for, or nothing when it is blank. References in the live config
 * are resolved already; `config` is where any other finds its provider.
 */
export function resolveSecret(value: unknown, config: Config = {}, env: Environment = process.env): string | undefined {
  if (!isSecretRef(value)) return trimmedText(value);
  const name = value.provider ?? String(valueAt(config, ["secrets", "defaults", value.source]) ?? "default");
  const provider = valueAt(config, ["secrets", "providers", name]);
  const secret = trimmedText(SOURCES[value.source]({ id: value.id, name, provider, env }));
  if (secret) return secret;
  const lack = value.source === "env" ? "is not set in the environment" : `is not known to the provider "${name}"`;
  throw new Problem("NOT_CONFIGURED", `the secret ${value.id} ${lack}`);
}

interface Lookup {
  id: string;
  name: string;
  provider: unknown;
  env: Environment;
}

function settingsOf<Entries extends v.ObjectEntries>(
  { name, provider = {} }: Lookup,
  entries: Entries,
): v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  return parseInput(v.object(entries), provider, `secrets.providers.${name}`, "CONFIG_INVALID");
}

const SOURCES: Record<SecretRef["source"], (lookup: Lookup) => unknown> = {
  env(lookup) {
    const { allowlist } = settingsOf(lookup, { allowlist: v.optional(v.array(v.string())) });
    if (!allowlist || allowlist.includes(lookup.id)) return lookup.env[lookup.id];
    throw new Problem("REFUSED", `${lookup.id} is not in secrets.providers.${lookup.name}.allowlist`);
  },

  file(lookup) {
    const { path, mode } = settingsOf(lookup, {
      path: v.string(),
      mode: v.optional(v.picklist(["json", "singleValue"])),
    });
    const text = readText(resolveUserPath(path));
    if (text === undefined) throw new Problem("NOT_FOUND", `the secrets file ${path} does not exist`);
    if (mode === "singleValue") return text;
    const pointer = lookup.id.split("/").slice(1);
    return valueAt(
      parseDocument(text, path),
      pointer.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")),
    );
  },

  store() {
    throw new Problem("NOT_CONFIGURED", "Pulseclaw has no secret store. `pulseclaw import` moves OpenClaw's to a file");
  },

  exec(lookup) {
    const settings = settingsOf(lookup, {
      command: v.string(),
      args: v.optional(v.array(v.string()), []),
      env: v.optional(v.record(v.string(), v.string()), {}),
      passEnv: v.optional(v.array(v.string()), []),
      jsonOnly: v.optional(v.boolean(), true),
      timeoutMs: v.optional(v.number(), 5000),
    });
    const passed = Object.fromEntries(settings.passEnv.map((name) => [name, lookup.env[name]]));
    const { stdout, status, error } = process
      .getBuiltinModule("node:child_process")
      .spawnSync(resolveUserPath(settings.command), settings.args, {
        input: JSON.stringify({ protocolVersion: 1, provider: lookup.name, ids: [lookup.id] }),
        env: { ...passed, ...settings.env },
        timeout: settings.timeoutMs,
        encoding: "utf8",
      });
    const fail = (why: string): Problem =>
      new Problem("UPSTREAM_FAILED", `the secret provider "${lookup.name}" ${why}`);
    if (status !== 0) throw fail(error ? `failed: ${messageOf(error)}` : `exited with ${status}`);
    try {
      return valueAt(JSON.parse(stdout), ["values", lookup.id]) ?? (settings.jsonOnly ? undefined : stdout);
    } catch {
      if (settings.jsonOnly) throw fail("did not answer with JSON");
      return stdout;
    }
  },
};
