import type { ProviderCall } from "openclaw/plugin-sdk/provider-http";

/** Where the config names no address. OpenAI's own libraries read the same variable. */
export const usualBaseUrl = (): string => process.env.OPENAI_BASE_URL || "https://api.openai.com/v1";

type Access = Partial<Omit<ProviderCall, "path" | "body">> & { apiKey?: string };

export function callTo(
  path: string,
  { baseUrl = usualBaseUrl(), apiKey, headers, timeoutMs, signal }: Access,
  body: object,
): ProviderCall {
  return {
    baseUrl,
    path,
    body,
    timeoutMs,
    signal,
    headers: { authorization: apiKey && `Bearer ${apiKey}`, ...headers },
  };
}

export function formOf(fields: Record<string, string | number | File | File[] | undefined>): FormData {
  const form = new FormData();
  for (const [name, given] of Object.entries(fields)) {
    for (const value of [given ?? []].flat()) form.append(name, typeof value === "number" ? String(value) : value);
  }
  return form;
}
