import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { bearerCall, callProvider, callProviderForJson, readProviderBinaryResponse } from "../providers/http.ts";
import type {
  AudioTranscriptionRequest,
  MediaUnderstandingResult,
  ProviderAccess,
  SpeechProviderPlugin,
} from "./types.ts";

export function requireInRange(value: number, min: number, max: number, label: string): void {
  if (!(value >= min && value <= max))
    throw new Problem("BAD_INPUT", `${label} is ${value}, outside ${min} to ${max}.`);
}

export interface OpenAiCompatibleSpeechProviderOptions
  extends Pick<SpeechProviderPlugin, "id" | "label" | "models" | "voices"> {
  defaultModel: string;
  defaultVoice: string;
  defaultBaseUrl: string;
  envKey: string;
  defaultResponseFormat: string;
  voiceCompatibleResponseFormats: readonly string[];
  extraHeaders?: Record<string, string>;
  /** Settings of the provider that go into each request, under another name if the service wants one. */
  extraJsonBodyFields?: readonly { configKey: string; requestKey?: string }[];
  normalizeModel?(model: string | undefined, fallback: string): string;
}

interface VoiceSettings extends Fields {
  model?: string;
  voice?: string;
  responseFormat?: string;
}

/** A provider for a service that speaks as OpenAI's speech API does. */
export function createOpenAiCompatibleSpeechProvider(
  options: OpenAiCompatibleSpeechProviderOptions,
): SpeechProviderPlugin {
  const { id, label = id, models, voices, defaultModel, extraJsonBodyFields = [] } = options;
  const keyIn = ({ apiKey }: ProviderAccess): string | undefined => apiKey ?? process.env[options.envKey];
  return {
    ...{ id, label, models, voices, defaultModel },
    isConfigured: ({ providerConfig }) => Boolean(keyIn(providerConfig)),
    listVoices: async () => (voices ?? []).map((voice) => ({ id: voice, name: voice })),
    async synthesize({ text: input, providerConfig, providerOverrides, timeoutMs, signal }) {
      const settings: VoiceSettings = { ...providerConfig, ...providerOverrides };
      const { voice = options.defaultVoice, responseFormat: format = options.defaultResponseFormat, speed } = settings;
      const model = options.normalizeModel?.(settings.model, defaultModel) ?? settings.model ?? defaultModel;
      const extras = extraJsonBodyFields.map(({ configKey, requestKey = configKey }) => [
        requestKey,
        settings[configKey],
      ]);
      const access = {
        baseUrl: providerConfig.baseUrl ?? options.defaultBaseUrl,
        apiKey: keyIn(providerConfig),
        headers: { ...options.extraHeaders, ...providerConfig.headers },
      };
      const body = { model, input, voice, speed, response_format: format, ...Object.fromEntries(extras) };
      const response = await callProvider(label, bearerCall("/audio/speech", { ...access, timeoutMs, signal }, body));
      return {
        audioBuffer: await readProviderBinaryResponse(response, label),
        outputFormat: format,
        fileExtension: `.${format}`,
        voiceCompatible: options.voiceCompatibleResponseFormats.includes(format),
      };
    },
  };
}

export async function transcribeOpenAiCompatibleAudio(
  request: AudioTranscriptionRequest & { defaultBaseUrl: string; defaultModel: string; label?: string },
): Promise<MediaUnderstandingResult> {
  const { buffer, fileName, mime, language, prompt, label = "Transcription" } = request;
  const { model = request.defaultModel, baseUrl = request.defaultBaseUrl } = request;
  const form = new FormData();
  // The API goes by the file's name, and knows a voice note only as `.ogg`.
  form.set("file", new File([buffer], fileName.replace(/\.(opus|oga)$/i, ".ogg"), { type: mime }));
  for (const [name, value] of Object.entries({ model, language, prompt })) if (value) form.set(name, value);
  const call = bearerCall("/audio/transcriptions", { ...request, baseUrl }, form);
  const { text } = await callProviderForJson<{ text: string }>(label, call);
  return { text, model };
}

export function normalizeLanguageCode(code?: string): string | undefined {
  const lower = code?.trim().toLowerCase() || undefined;
  if (!lower || /^[a-z]{2}$/.test(lower)) return lower;
  throw new Problem("BAD_INPUT", `The language "${code}" is not a code of two letters, such as "en".`);
}

export function normalizeSeed(seed?: number | null): number | undefined {
  if (seed === undefined || seed === null) return undefined;
  requireInRange(Math.floor(seed), 0, 2 ** 32 - 1, "The seed");
  return Math.floor(seed);
}
