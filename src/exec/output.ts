import { isSecretName } from "../config/secret-names.ts";
import type { Log } from "../core/log.ts";
import { isRecord } from "../core/values.ts";

/** What a program printed, as text or as JSON, without the secrets that the gateway knows or that it could inherit. */
export function withoutSecrets<Output>(log: Log, output: Output): Output {
  for (const [name, value = ""] of Object.entries(process.env)) {
    // Such as MAX_TOKEN=4096 or CACHE_KEY=main, which are only named like secrets.
    const isSetting = /^(\d{0,7}|[a-z]{0,7})$/i.test(value) && !/pass|secret/i.test(name);
    if (isSecretName(name) && !isSetting) log.addSecret(value);
  }
  const blanked = (value: unknown): unknown => {
    if (typeof value === "string") return log.redactData(value);
    if (Array.isArray(value)) return value.map(blanked);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [log.redactData(key), blanked(item)]));
  };
  return blanked(output) as Output;
}
