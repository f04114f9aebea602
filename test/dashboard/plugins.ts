// Plugins that give the dashboard something to show.
import { toolSource } from "../support/home.ts";

export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const text = { type: "string" };

const WEATHER_SCHEMA = {
  type: "object",
  additionalProperties: false,
  $defs: { rule: { type: "object", properties: { when: text, otherwise: { $ref: "#/$defs/rule" } } } },
  properties: {
    apiKey: text,
    pin: text,
    home: { ...text, description: "The city to use when none is named." },
    units: { enum: ["metric", "imperial"], default: "metric" },
    days: { type: "integer", minimum: 1, maximum: 14, default: 3 },
    alerts: { type: "boolean" },
    cache: { type: "object", properties: { minutes: { type: "number", default: 10 } } },
    mirrors: { type: "array", items: { type: "object", properties: { url: text, token: text } } },
    nicknames: { type: "object", additionalProperties: text },
    region: { anyOf: [text, { type: "number" }] },
    rule: { $ref: "#/$defs/rule" },
    extra: { allOf: [{ type: "array" }, { maxItems: 2 }] },
  },
};

export function writePlugins(home) {
  home.plugin("weather", {
    manifest: {
      name: "Weather",
      description: "Forecasts for any city.",
      configSchema: WEATHER_SCHEMA,
      uiHints: { pin: { label: "Station PIN", sensitive: true }, home: { label: "Home city" } },
    },
    register: `
      api.registerTool({
        name: "forecast",
        description: "The weather in a city for the coming days.",
        parameters: { type: "object", required: ["city"], properties: { city: { type: "string" }, days: { type: "integer", minimum: 1 } } },
        execute(_id, { city, days = 1 }) {
          api.logger.info("Looked up " + city);
          return "Sunny in " + city + " for " + days;
        },
      });
      ${toolSource("weather_config", "return JSON.stringify(api.pluginConfig);")}
      api.on("before_prompt_build", () => ({ prependContext: "It is June." }));
      api.on("before_compaction", () => {});`,
  });
  home.plugin("guard", {
    manifest: { name: "Guard", description: "Asks before a deploy, and keeps Atlantis a secret." },
    register: `
      api.on("before_tool_call", ({ toolName, params }) => {
        if (params.city === "Atlantis") return { block: true, blockReason: "No such city" };
        if (toolName === "deploy") return { requireApproval: { title: "Deploy the site", description: "It goes live at once." } };
      });
      ${toolSource("deploy", 'return "deployed";')}`,
  });
  home.plugin("studio", {
    manifest: { name: "Studio", description: "<img src=x onerror=alert(1)> draws and speaks." },
    register: `
      ${toolSource("paint", `return { content: [{ type: "image", mimeType: "image/png", data: "${PIXEL}" }] };`)}
      ${toolSource("hum", 'return { content: [{ type: "text", text: "hummed" }], details: { media: { mediaUrls: ["hum.wav"] } } };')}
      for (const id of ["alto", "bass"]) api.registerSpeechProvider({ id, isConfigured: () => true, synthesize() {} });`,
  });
  home.plugin("notes", { manifest: { name: "Notes", description: "A memory in plain notes.", kind: "memory" } });
  home.plugin("calendar", {
    manifest: {
      name: "Calendar",
      configSchema: { type: "object", required: ["url"], properties: { url: text } },
    },
  });
}

/** A tenth of a second of silence. */
export function wave() {
  const header = "524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000";
  return Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(800, 128)]);
}
