import { lstatSync, readFileSync, statSync } from "node:fs";
import { resolveUserPath } from "../../config/paths.ts";
import { messageOf, Problem } from "../../core/errors.ts";

export const DEFAULT_SECRET_FILE_MAX_BYTES = 16 * 1024;

interface SecretFileOptions {
  maxBytes?: number;
  rejectSymlink?: boolean;
}

type Loaded = { ok: true; secret: string; resolvedPath: string } | { ok: false; message: string; resolvedPath: string };

export function loadSecretFileSync(file: string, label: string, options: SecretFileOptions = {}): Loaded {
  const { maxBytes = DEFAULT_SECRET_FILE_MAX_BYTES, rejectSymlink } = options;
  const resolvedPath = resolveUserPath(file);
  const fail = (why: string): Loaded => ({
    ok: false,
    message: `The ${label} file ${resolvedPath} ${why}.`,
    resolvedPath,
  });
  try {
    const stats = (rejectSymlink ? lstatSync : statSync)(resolvedPath);
    if (!stats.isFile()) return fail(stats.isSymbolicLink() ? "must not be a link" : "is not a plain file");
    if (stats.size > maxBytes) return fail(`is larger than ${maxBytes} bytes`);
    const secret = readFileSync(resolvedPath, "utf8").trim();
    return secret ? { ok: true, secret, resolvedPath } : fail("is empty");
  } catch (error) {
    return fail(`cannot be read: ${messageOf(error)}`);
  }
}

export function readSecretFileSync(file: string, label: string, options?: SecretFileOptions): string {
  const loaded = loadSecretFileSync(file, label, options);
  if (!loaded.ok) throw new Problem("NOT_CONFIGURED", loaded.message);
  return loaded.secret;
}

type Availability =
  | { status: "available"; value: string }
  | { status: "missing" }
  | { status: "configured_unavailable"; diagnostic: { code: string; path: string; reason: string } };

/** The secret, or nothing. Given the setting that names the file, it answers with a status that says why not. */
export function tryReadSecretFileSync(file?: string, label?: string, options?: SecretFileOptions): string | undefined;
export function tryReadSecretFileSync(
  file: string | undefined,
  label: string,
  options: SecretFileOptions | undefined,
  setting: { configPath: string },
): Availability;
export function tryReadSecretFileSync(
  file?: string,
  label = "secret",
  options?: SecretFileOptions,
  setting?: { configPath: string },
): string | undefined | Availability {
  const loaded = file?.trim() ? loadSecretFileSync(file, label, options) : undefined;
  if (!setting) return loaded?.ok ? loaded.secret : undefined;
  if (!loaded) return { status: "missing" };
  if (loaded.ok) return { status: "available", value: loaded.secret };
  const diagnostic = { code: "CREDENTIAL_FILE_UNAVAILABLE", path: setting.configPath, reason: loaded.message };
  return { status: "configured_unavailable", diagnostic };
}
