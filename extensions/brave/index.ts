import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

const text = (description: string) => ({ type: "string", description });

const PARAMETERS = {
  type: "object",
  properties: {
    query: { type: "string", minLength: 1, maxLength: 400, description: "Up to 50 words." },
    count: { type: "integer", minimum: 1, maximum: 10 },
    country: text("A two-letter code, such as DE."),
    language: text("A language code, such as de."),
    freshness: { type: "string", enum: ["day", "week", "month", "year"] },
    date_after: text("YYYY-MM-DD."),
    date_before: text("YYYY-MM-DD."),
  },
  required: ["query"],
};

export default definePluginEntry({
  id: "brave",
  register(api) {
    const own = () => (api.pluginConfig.webSearch ?? {}) as { apiKey?: string; baseUrl?: string };
    api.registerWebSearchProvider({
      id: "brave",
      label: "Brave Search",
      envVars: ["BRAVE_API_KEY"],
      getCredentialValue: (searchConfig) => own().apiKey ?? searchConfig?.apiKey,
      createTool: ({ searchConfig }) => ({
        description: "Search the web. Gives titles, links and excerpts.",
        parameters: PARAMETERS,
        execute: async (args, context) =>
          (await import("./search.ts")).search(args, { ...searchConfig, ...own() }, context?.signal),
      }),
    });
  },
});
