import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";

function objectAt(root: Fields, ...path: string[]): Fields {
  return path.reduce((parent, key) => {
    if (!isRecord(valueAt(parent, [key]))) parent[key] = {};
    return parent[key] as Fields;
  }, root);
}

export function resolveProviderWebSearchPluginConfig(config: Config | undefined, pluginId: string): Fields | undefined {
  const own = valueAt(config, ["plugins", "entries", pluginId, "config", "webSearch"]);
  return isRecord(own) ? own : undefined;
}

export function setProviderWebSearchPluginConfigValue(
  config: Fields,
  pluginId: string,
  key: string,
  value: unknown,
): void {
  const entry = objectAt(config, "plugins", "entries", pluginId);
  entry.enabled ??= true;
  objectAt(entry, "config", "webSearch")[key] = value;
}

export const getTopLevelCredentialValue = (search?: Fields): unknown => search?.apiKey;
export const getScopedCredentialValue = (search: Fields | undefined, scope: string): unknown =>
  valueAt(search, [scope, "apiKey"]);

export function setTopLevelCredentialValue(search: Fields, value: unknown): void {
  search.apiKey = value;
}

export function setScopedCredentialValue(search: Fields, scope: string, value: unknown): void {
  objectAt(search, scope).apiKey = value;
}

/** `tools.web.search`, with the plugin's own settings laid over its part of it. */
export function mergeScopedSearchConfig(
  search: Fields | undefined,
  scope: string,
  own: Fields | undefined,
  { mirrorApiKeyToTopLevel = false } = {},
): Fields | undefined {
  if (!own) return search;
  const apiKey = (mirrorApiKeyToTopLevel && own.apiKey) || search?.apiKey;
  return { ...search, apiKey, [scope]: { ...(search?.[scope] as Fields), ...own } };
}

interface ContractOptions {
  credentialPath: string;
  inactiveSecretPaths?: string[];
  searchCredential: { type: "none" | "top-level" } | { type: "scoped"; scopeId: string };
  configuredCredential?: { pluginId: string; field?: string };
}

/** The fields of a search provider that say where its key is kept. */
export function createWebSearchProviderContractFields(options: ContractOptions): Fields {
  const { credentialPath, searchCredential: place, configuredCredential: own } = options;
  const field = own?.field ?? "apiKey";
  const scope = place.type === "scoped" ? [place.scopeId] : [];
  return {
    inactiveSecretPaths: options.inactiveSecretPaths ?? (credentialPath ? [credentialPath] : []),
    getCredentialValue: (search?: Fields) =>
      place.type === "none" ? undefined : valueAt(search, [...scope, "apiKey"]),
    setCredentialValue(search: Fields, value: unknown) {
      if (place.type !== "none") objectAt(search, ...scope).apiKey = value;
    },
    ...(own && {
      getConfiguredCredentialValue: (config?: Config) =>
        resolveProviderWebSearchPluginConfig(config, own.pluginId)?.[field],
      setConfiguredCredentialValue: (config: Fields, value: unknown) =>
        setProviderWebSearchPluginConfigValue(config, own.pluginId, field, value),
    }),
  };
}
