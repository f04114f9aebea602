import type { Searcher } from "../../../capabilities/providers.ts";
import { searchSettings } from "../../../capabilities/settings.ts";
import type { Config } from "../../../config/setting.ts";
import { memoize } from "../../../core/values.ts";
import type { WebSearchProviderPlugin } from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { accessOf, namesOf } from "./access.ts";

const BY_QUERY = {
  description: "Search the web.",
  parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};

export function searcherOf(link: PluginLink, provider: WebSearchProviderPlugin): Searcher {
  const toolOf = memoize((config: Config) => provider.createTool({ config, searchConfig: searchSettings(config) }));
  const faceOf = memoize((config: Config) => {
    const { description = BY_QUERY.description, parameters = BY_QUERY.parameters } = toolOf(config) ?? {};
    return { description, parameters };
  });
  return {
    ...namesOf("registerWebSearchProvider", provider, "createTool"),
    async isConfigured() {
      const config = link.config();
      const hasKey =
        provider.requiresCredential === false ||
        provider.getConfiguredCredentialValue?.(config) ||
        provider.getCredentialValue?.(searchSettings(config)) ||
        provider.envVars?.some((name) => process.env[name]) ||
        (provider.authProviderId && (await accessOf(link, provider.authProviderId)).access.apiKey);
      const asksForNone = !provider.envVars?.length && !provider.getCredentialValue && !provider.requiresCredential;
      return Boolean(hasKey || asksForNone) && Boolean(toolOf(config));
    },
    describe: async () => faceOf(link.config()),
    async search(args, { signal }) {
      const tool = toolOf(link.config());
      if (!tool) throw new Error("It offers no search with the present config.");
      return tool.execute(args, { signal });
    },
  };
}
