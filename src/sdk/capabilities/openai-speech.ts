import { Problem } from "../../core/errors.ts";
import type { SpeechProviderPlugin, SpeechTelephonySynthesisRequest } from "./types.ts";

const SPEECH_MODEL = "gpt-4o-mini-tts";
const VOICES = [
  "alloy",
  "ash",
  "ballad",
  "cedar",
  "coral",
  "echo",
  "fable",
  "marin",
  "nova",
  "onyx",
  "sage",
  "shimmer",
  "verse",
];
/** The only rate at which the API gives PCM. */
const PCM_SAMPLE_RATE = 24_000;

/** Where the config names no address. OpenAI's own libraries read the same variable. */
export const usualOpenAIBaseUrl = (): string => process.env.OPENAI_BASE_URL || "https://api.openai.com/v1";

/** A provider that speaks through OpenAI's API. Under another `id` it needs a `baseUrl` in that id's settings. */
export function buildOpenAISpeechProvider({
  id = "openai",
  label = id === "openai" ? "OpenAI" : id,
}: {
  id?: string;
  label?: string;
} = {}): SpeechProviderPlugin {
  async function speak(request: SpeechTelephonySynthesisRequest, format: string): Promise<Buffer> {
    const { text, providerConfig, providerOverrides, timeoutMs, signal } = request;
    const { model = SPEECH_MODEL, voice = "alloy", speed, instructions } = { ...providerConfig, ...providerOverrides };
    // Another vendor's key must not go to OpenAI.
    const baseUrl = providerConfig.baseUrl ?? (id === "openai" ? usualOpenAIBaseUrl() : undefined);
    if (!baseUrl) {
      throw new Problem("CONFIG_INVALID", `${label} speech has no address`, {
        fix: `Set tts.providers.${id}.baseUrl.`,
      });
    }
    const body = { model, voice, input: text, response_format: format, speed, instructions };
    const { bearerCall, callProvider, readProviderBinaryResponse } = await import("../providers/http.ts");
    const call = bearerCall("/audio/speech", { ...providerConfig, baseUrl, timeoutMs, signal }, body);
    return readProviderBinaryResponse(await callProvider(`${label} speech`, call), `${label} speech`);
  }

  return {
    id,
    label,
    defaultModel: SPEECH_MODEL,
    voices: VOICES,
    isConfigured: ({ providerConfig }) => Boolean(providerConfig.apiKey),
    async synthesize(request) {
      const voiceCompatible = request.target === "voice-note";
      const format = voiceCompatible ? "opus" : "mp3";
      return {
        audioBuffer: await speak(request, format),
        outputFormat: format,
        fileExtension: `.${format}`,
        voiceCompatible,
      };
    },
    synthesizeTelephony: async (request) => ({
      audioBuffer: await speak(request, "pcm"),
      outputFormat: "pcm",
      sampleRate: PCM_SAMPLE_RATE,
    }),
    listVoices: async () => VOICES.map((id) => ({ id, name: id })),
  };
}
