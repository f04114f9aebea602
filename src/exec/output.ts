import { isSecretName } from "../config/secret-names.ts";
import type { Log } from "../core/log.ts";
import { isRecord } from "../core/values.ts";

/** What a program printed, as text or as JSON, without the secrets that the gateway knows or that it could inherit. */
export function withoutSecrets<Output>(log: Log, output: Output): Output {
  for (const name of Object.keys(process.env).filter(isSecretName)) log.addSecret(process.env[name] ?? "");
  const blanked = (value: unknown): unknown => {
    if (typeof value === "string") return log.redact(value);
    if (Array.isArray(value)) return value.map(blanked);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [log.redact(key), blanked(item)]));
  };
  return blanked(output) as Output;
}
