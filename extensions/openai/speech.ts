import {
  type MediaUnderstandingProvider,
  transcribeOpenAiCompatibleAudio,
} from "openclaw/plugin-sdk/media-understanding";
import { callProvider, readProviderBinaryResponse } from "openclaw/plugin-sdk/provider-http";
import type { SpeechProviderPlugin, SpeechTelephonySynthesisRequest } from "openclaw/plugin-sdk/speech";
import { callTo, usualBaseUrl } from "./api.ts";

const SPEECH_MODEL = "gpt-4o-mini-tts";
const TRANSCRIPTION_MODEL = "gpt-4o-mini-transcribe";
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

async function speak(request: SpeechTelephonySynthesisRequest, format: string): Promise<Buffer> {
  const { text, providerConfig, providerOverrides, timeoutMs, signal } = request;
  const { model = SPEECH_MODEL, voice = "alloy", speed, instructions } = { ...providerConfig, ...providerOverrides };
  const body = { model, voice, input: text, response_format: format, speed, instructions };
  const response = await callProvider(
    "OpenAI speech",
    callTo("/audio/speech", { ...providerConfig, timeoutMs, signal }, body),
  );
  return readProviderBinaryResponse(response, "OpenAI speech");
}

export const speech: SpeechProviderPlugin = {
  id: "openai",
  label: "OpenAI",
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

export const understanding: MediaUnderstandingProvider = {
  id: "openai",
  capabilities: ["image", "audio"],
  defaultModels: { image: "gpt-5.4-mini", audio: TRANSCRIPTION_MODEL },
  transcribeAudio: (request) =>
    transcribeOpenAiCompatibleAudio({
      ...request,
      label: "OpenAI transcription",
      defaultBaseUrl: usualBaseUrl(),
      defaultModel: TRANSCRIPTION_MODEL,
    }),
};
