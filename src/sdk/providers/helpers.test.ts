import { normalizeApiKeyInput } from "openclaw/plugin-sdk/provider-auth";
import { normalizeModelCompat } from "openclaw/plugin-sdk/provider-models";
import { createModelCatalogPresetAppliers } from "openclaw/plugin-sdk/provider-onboard";
import { createDeepSeekV4OpenAICompatibleThinkingWrapper } from "openclaw/plugin-sdk/provider-stream";
import { buildProviderToolCompatFamilyHooks } from "openclaw/plugin-sdk/provider-tools";
import { fetchClaudeUsage, fetchDeepSeekUsage } from "openclaw/plugin-sdk/provider-usage";
import { expect, it } from "vitest";

it.each([
  ["\ufeff sk-1\r\n", "sk-1"],
  ["export ACME_KEY='sk-1';", "sk-1"],
  ['ACME_KEY="sk-1"', "sk-1"],
  ["QUJD==", "QUJD=="],
])("reads the pasted key %j", (pasted, key) => {
  expect(normalizeApiKeyInput(pasted)).toBe(key);
});

it("assumes less of a compatible server, unless the model says otherwise", () => {
  const model = {
    api: "openai-completions",
    baseUrl: "https://example.com/v1",
    compat: { supportsUsageInStreaming: true },
  };
  expect(normalizeModelCompat(model).compat).toMatchObject({
    supportsDeveloperRole: false,
    supportsUsageInStreaming: true,
  });
});

it("applies a preset under what the user has written", () => {
  const { applyConfig } = createModelCatalogPresetAppliers({
    primaryModelRef: "acme/a",
    resolveParams: () => ({
      providerId: "acme",
      api: "ollama",
      baseUrl: "https://example.com",
      catalogModels: [{ id: "a" }, { id: "b" }],
      aliases: [{ modelRef: "acme/a", alias: "A" }],
    }),
  });
  expect(
    applyConfig({ models: { providers: { acme: { baseUrl: "http://mine", models: [{ id: "a", maxTokens: 5 }] } } } }),
  ).toEqual({
    models: {
      providers: { acme: { api: "ollama", baseUrl: "http://mine", models: [{ id: "a", maxTokens: 5 }, { id: "b" }] } },
    },
    agents: { defaults: { model: { primary: "acme/a" }, models: { "acme/a": { alias: "A" } } } },
  });
});

it("turns a union of constants into an enum", () => {
  const mode = {
    description: "How",
    anyOf: [{ type: "string", const: "a" }, { type: "string", const: "b" }, { type: "null" }],
  };
  const [tool] = buildProviderToolCompatFamilyHooks("deepseek").normalizeToolSchemas({
    tools: [{ parameters: { properties: { mode } } }],
  });
  expect(tool.parameters.properties.mode).toEqual({ description: "How", type: "string", enum: ["a", "b"] });
});

it("switches DeepSeek's thinking on, with reasoning on every past answer", () => {
  const payload = { messages: [{ role: "assistant" }] };
  const baseStreamFn = (_model, _context, options) => options.onPayload(payload);
  createDeepSeekV4OpenAICompatibleThinkingWrapper({
    baseStreamFn,
    thinkingLevel: "xhigh",
    shouldPatchModel: () => true,
  })({});
  expect(payload).toEqual({
    thinking: { type: "enabled" },
    reasoning_effort: "max",
    messages: [{ role: "assistant", reasoning_content: "" }],
  });
});

it("reads plan limits and balances, and reports a refusal", async () => {
  const answering =
    (body, status = 200) =>
    async () =>
      Response.json(body, { status });
  const claude = await fetchClaudeUsage("token", 1000, answering({ five_hour: { utilization: 140 }, seven_day: null }));
  expect(claude.windows).toEqual([{ label: "5h", usedPercent: 100 }]);
  const balance_infos = [{ currency: "CNY", total_balance: "110.00" }];
  expect((await fetchDeepSeekUsage("key", 1000, answering({ balance_infos }))).summary).toBe("Balance 110.00 CNY");
  expect((await fetchClaudeUsage("token", 1000, answering({}, 401))).error).toBe("HTTP 401");
});
