import * as v from "valibot";
import { agentSetting } from "../agent/agents.ts";
import { type Config, optionalText, positiveInteger, section, setting, textList } from "../config/setting.ts";
import { memoize } from "../core/values.ts";
import { THINKING_LEVELS, THINKING_SYNONYMS } from "./thinking.ts";

const count = v.optional(positiveInteger);
const price = v.optional(v.pipe(v.number(), v.minValue(0)));
const anyFields = v.optional(v.record(v.string(), v.unknown()));
const headers = v.optional(v.record(v.string(), v.string()));
const webAddress = v.optional(
  v.pipe(
    v.string(),
    v.check((url) => /^https?:\/\//i.test(url) && URL.canParse(url), "must be an http:// or https:// address"),
  ),
);

const modelEntry = v.object({
  id: v.pipe(v.string(), v.minLength(1)),
  name: optionalText,
  api: optionalText,
  baseUrl: webAddress,
  reasoning: v.optional(v.boolean()),
  input: v.optional(v.array(v.string())),
  cost: v.optional(v.object({ input: price, output: price, cacheRead: price, cacheWrite: price })),
  contextWindow: count,
  maxTokens: count,
  headers,
  compat: anyFields,
  thinkingLevelMap: v.optional(v.record(v.string(), v.nullable(v.string()))),
});

const providerEntry = v.object({
  baseUrl: webAddress,
  api: optionalText,
  apiKey: optionalText,
  /** Sends the key as a bearer token, whatever header the protocol has for it. */
  authHeader: v.optional(v.boolean()),
  headers,
  timeoutSeconds: count,
  models: v.optional(v.array(modelEntry)),
});

export type ModelEntry = v.InferOutput<typeof modelEntry>;
export type ProviderEntry = v.InferOutput<typeof providerEntry>;

const configuredProviders = setting("models.providers", v.optional(v.record(v.string(), providerEntry), {}));

/** By id, in lower case. */
export const providersInConfig = memoize(
  (config: Config) =>
    new Map(Object.entries(configuredProviders(config)).map(([id, entry]) => [id.toLowerCase(), entry])),
);

/** With `replace`, a provider whose models the config lists offers no others. */
export const catalogMode = setting("models.mode", v.optional(v.picklist(["merge", "replace"]), "merge"));

export const retrySetting = setting(
  "models.retry",
  section({
    attempts: v.optional(positiveInteger, 4),
    minDelayMs: v.optional(positiveInteger, 500),
    maxDelayMs: v.optional(positiveInteger, 60_000),
  }),
);

const modelSetting = agentSetting(
  "model",
  v.optional(v.union([v.string(), v.object({ primary: optionalText, fallbacks: textList })])),
);

/** The agent's choice in the config. */
export function modelChoiceOf(config: Config, agentId?: string): { primary?: string; fallbacks: string[] } {
  const choice = modelSetting(config, agentId);
  return typeof choice === "object" ? choice : { primary: choice, fallbacks: [] };
}

const params = v.looseObject({
  ...v.entriesFromList(
    ["temperature", "topP", "topK", "seed", "frequencyPenalty", "presencePenalty"],
    v.optional(v.number()),
  ),
  stop: v.optional(v.array(v.string())),
  maxTokens: count,
  cacheRetention: v.optional(v.picklist(["none", "short", "long"])),
  extra_body: anyFields,
});

/** Aliases and request parameters, by `provider/model`. */
export const modelOptions = agentSetting(
  "models",
  v.optional(v.record(v.string(), v.object({ alias: optionalText, params: v.optional(params) })), {}),
);

/** Request parameters for every model, under those of `modelOptions`. */
export const defaultParams = agentSetting("params", v.optional(params));

/** What `/model` may choose. Empty allows any, and absent leaves it to the keys of `models`. */
export const allowedModels = agentSetting("modelPolicy.allow", v.optional(v.array(v.string())));

export const thinkingDefault = agentSetting(
  "thinkingDefault",
  v.optional(v.picklist([...THINKING_LEVELS, ...Object.keys(THINKING_SYNONYMS)])),
);

export const MODEL_SETTINGS = [
  configuredProviders,
  catalogMode,
  retrySetting,
  modelSetting,
  modelOptions,
  defaultParams,
  allowedModels,
  thinkingDefault,
];
