import {
  bearerCall,
  type ProviderCall,
  usualOpenAIBaseUrl,
  type VendorAccess,
} from "openclaw/plugin-sdk/provider-http";

export const callTo = (path: string, access: Partial<VendorAccess>, body: object): ProviderCall =>
  bearerCall(path, { ...access, baseUrl: access.baseUrl ?? usualOpenAIBaseUrl() }, body);

export function formOf(fields: Record<string, string | number | File | File[] | undefined>): FormData {
  const form = new FormData();
  for (const [name, given] of Object.entries(fields)) {
    for (const value of [given ?? []].flat()) form.append(name, typeof value === "number" ? String(value) : value);
  }
  return form;
}
