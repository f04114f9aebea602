import * as v from "valibot";
import { type Config, flag, optionalText, positiveInteger, section, setting } from "../config/setting.ts";
import { type Fields, isRecord, listOf, memoize, valueAt } from "../core/values.ts";
import type { Capability } from "./providers.ts";

const seconds = v.optional(v.pipe(v.number(), v.minValue(0.001), v.maxValue(86_400)));
const enabled = v.optional(v.boolean());

const speechFields = v.optional(
  v.looseObject({
    provider: optionalText,
    auto: v.optional(v.picklist(["off", "always", "inbound", "tagged"])),
    enabled,
    maxTextLength: v.optional(positiveInteger),
    timeoutMs: v.optional(positiveInteger),
  }),
  {},
);
const speech = setting("tts", speechFields);
const olderSpeech = setting("messages.tts", speechFields);

export const speechSettings = memoize((config: Config) => {
  const merged = { ...olderSpeech(config), ...speech(config) };
  return { maxTextLength: 4096, ...merged, auto: merged.auto ?? (merged.enabled ? "always" : "off") };
});

const mediaModel = v.object({
  provider: optionalText,
  model: optionalText,
  type: v.optional(v.picklist(["provider", "cli"])),
  command: optionalText,
  args: v.optional(v.array(v.string())),
  capabilities: v.optional(v.array(v.picklist(["image", "audio", "video"]))),
  timeoutSeconds: seconds,
});
const mediaModels = v.optional(v.array(mediaModel), []);
const mediaKind = section({
  enabled: flag(true),
  models: mediaModels,
  prompt: optionalText,
  language: optionalText,
  maxBytes: v.optional(positiveInteger),
  timeoutSeconds: seconds,
});
export const mediaSettings = setting(
  "tools.media",
  section({ models: mediaModels, image: mediaKind, audio: mediaKind, video: mediaKind }),
);

const modelList = v.optional(
  v.union([v.string(), v.object({ primary: optionalText, fallbacks: v.optional(v.array(v.string())) })]),
);
const visionModel = setting("agents.defaults.imageModel", modelList);
const drawingModel = setting("agents.defaults.mediaModels.image", modelList);
const olderDrawingModel = setting("agents.defaults.imageGenerationModel", modelList);

export const searchSettings = setting(
  "tools.web.search",
  v.optional(v.looseObject({ enabled, provider: optionalText, timeoutSeconds: seconds }), {}),
);

export const fetchSettings = setting(
  "tools.web.fetch",
  section({
    enabled: flag(true),
    maxChars: v.optional(positiveInteger, 50_000),
    maxResponseBytes: v.optional(positiveInteger, 5 * 1024 * 1024),
    timeoutSeconds: seconds,
    trustedHosts: v.optional(v.array(v.string())),
  }),
);

const embeddingFields = v.optional(
  v.object({
    enabled,
    provider: optionalText,
    model: optionalText,
    remote: v.optional(
      v.object({ baseUrl: optionalText, apiKey: optionalText, headers: v.optional(v.record(v.string(), v.string())) }),
    ),
  }),
  {},
);
const embedding = setting("memory.search", embeddingFields);
const olderEmbedding = setting("agents.defaults.memorySearch", embeddingFields);

export const embeddingSettings = memoize((config: Config) => ({ ...olderEmbedding(config), ...embedding(config) }));

export const CAPABILITY_SETTINGS = [
  speech,
  olderSpeech,
  mediaSettings,
  visionModel,
  drawingModel,
  olderDrawingModel,
  searchSettings,
  fetchSettings,
  embedding,
  olderEmbedding,
];

/** A provider that the user named, or a program of theirs that does the job. */
export interface Choice {
  provider?: string;
  model?: string;
  command?: string;
  args?: string[];
  timeoutSeconds?: number;
}

export interface Preference {
  isOff: boolean;
  /** The owner, then its fallbacks. With none, the first configured provider is the owner. */
  choices: Choice[];
  timeoutMs: number;
}

export function choiceOfRef(ref: string): Choice {
  const [provider, ...model] = ref.trim().split("/");
  return { provider, model: model.join("/") || undefined };
}

const choicesOfList = (list: v.InferOutput<typeof modelList>): Choice[] =>
  (typeof list === "object" ? [...listOf(list.primary), ...listOf(list.fallbacks)] : listOf(list)).map(choiceOfRef);

const named = (provider?: string, model?: string): Choice[] =>
  provider && provider !== "auto" ? [{ provider, model }] : [];

function understanding(config: Config, kind: "image" | "audio" | "video"): Preference {
  const { models, [kind]: own } = mediaSettings(config);
  const shared = models.filter(({ capabilities }) => capabilities?.includes(kind));
  // An entry that names no capability serves each one that its provider has, once nothing more exact is given.
  const general = models.filter(({ capabilities, provider }) => !capabilities && provider);
  const exact = [...shared, ...own.models, ...(kind === "image" ? choicesOfList(visionModel(config)) : [])];
  // A `scope` keeps some chats' attachments from the model, and this cannot tell which.
  const isOff = !own.enabled || valueAt(config, ["tools", "media", kind, "scope"]) !== undefined;
  return { isOff, choices: [...exact, ...general], timeoutMs: (own.timeoutSeconds ?? 120) * 1000 };
}

/** For each capability: what people call it, the setting that picks its owner, and what the config asks for. */
export const CAPABILITIES: Record<Capability, { title: string; key: string; prefer(config: Config): Preference }> = {
  speech: {
    title: "speech",
    key: "tts.provider",
    prefer(config) {
      const { provider, timeoutMs = 60_000 } = speechSettings(config);
      return { isOff: false, choices: named(provider), timeoutMs };
    },
  },
  imageUnderstanding: {
    title: "image understanding",
    key: "tools.media.image.models",
    prefer: (config) => understanding(config, "image"),
  },
  audioUnderstanding: {
    title: "audio transcription",
    key: "tools.media.audio.models",
    prefer: (config) => understanding(config, "audio"),
  },
  videoUnderstanding: {
    title: "video understanding",
    key: "tools.media.video.models",
    prefer: (config) => understanding(config, "video"),
  },
  imageGeneration: {
    title: "image generation",
    key: "agents.defaults.imageGenerationModel",
    prefer(config) {
      return {
        isOff: false,
        choices: choicesOfList(drawingModel(config) ?? olderDrawingModel(config)),
        timeoutMs: 180_000,
      };
    },
  },
  webSearch: {
    title: "web search",
    key: "tools.web.search.provider",
    prefer(config) {
      const { enabled, provider, timeoutSeconds = 30 } = searchSettings(config);
      return { isOff: enabled === false, choices: named(provider), timeoutMs: timeoutSeconds * 1000 };
    },
  },
  embeddings: {
    title: "embeddings",
    key: "memory.search.provider",
    prefer(config) {
      const { enabled, provider, model } = embeddingSettings(config);
      return { isOff: enabled === false || provider === "none", choices: named(provider, model), timeoutMs: 60_000 };
    },
  },
};

/** One provider's own speech settings, from either place that OpenClaw has kept them. */
export function speechSettingsOf(config: Config, providerId: string): Fields {
  const all = speechSettings(config);
  return Object.assign({}, ...[valueAt(all, [providerId]), valueAt(all, ["providers", providerId])].filter(isRecord));
}
