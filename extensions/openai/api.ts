import { bearerCall, type ProviderCall, type VendorAccess } from "openclaw/plugin-sdk/provider-http";

/** Where the config names no address. OpenAI's own libraries read the same variable. */
export const usualBaseUrl = (): string => process.env.OPENAI_BASE_URL || "https://api.openai.com/v1";

export const callTo = (path: string, access: Partial<VendorAccess>, body: object): ProviderCall =>
  bearerCall(path, { ...access, baseUrl: access.baseUrl ?? usualBaseUrl() }, body);

export function formOf(fields: Record<string, string | number | File | File[] | undefined>): FormData {
  const form = new FormData();
  for (const [name, given] of Object.entries(fields)) {
    for (const value of [given ?? []].flat()) form.append(name, typeof value === "number" ? String(value) : value);
  }
  return form;
}
