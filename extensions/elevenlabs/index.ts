import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
import {
  callProvider,
  callProviderForJson,
  type ProviderCall,
  readProviderBinaryResponse,
} from "openclaw/plugin-sdk/provider-http";
import type { SpeechTelephonySynthesisRequest } from "openclaw/plugin-sdk/speech";

const LABEL = "ElevenLabs";
const DEFAULT_VOICE = "JBFqnCBsd6RMkjVDRZzb";
const DEFAULT_MODEL = "eleven_multilingual_v2";
const TELEPHONY_SAMPLE_RATE = 16_000;

type Account = Partial<Pick<ProviderCall, "baseUrl" | "timeoutMs" | "signal">> & { apiKey?: string };

interface VoicePage {
  voices: { voice_id: string; name?: string; category?: string; description?: string }[];
  has_more: boolean;
  next_page_token?: string;
}

function callTo(
  path: string,
  { apiKey, baseUrl = "https://api.elevenlabs.io", timeoutMs, signal }: Account,
  body?: object,
): ProviderCall {
  if (!apiKey) throw new Error("It has no key. Set ELEVENLABS_API_KEY or tts.providers.elevenlabs.apiKey.");
  return { baseUrl, path, body, timeoutMs, signal, headers: { "xi-api-key": apiKey } };
}

async function speak(
  request: SpeechTelephonySynthesisRequest,
  outputFormat: string,
): Promise<{ audioBuffer: Buffer; outputFormat: string }> {
  const { text, providerConfig: own, providerOverrides: wishes, timeoutMs, signal } = request;
  const voice = String(wishes?.voice ?? own.speakerVoiceId ?? own.voiceId ?? DEFAULT_VOICE);
  const { similarityBoost, useSpeakerBoost, ...tuning } = (own.voiceSettings ?? {}) as Record<string, unknown>;
  const body = {
    text,
    model_id: wishes?.model ?? own.model ?? own.modelId ?? DEFAULT_MODEL,
    language_code: own.languageCode,
    seed: own.seed,
    apply_text_normalization: own.applyTextNormalization,
    voice_settings: own.voiceSettings && {
      ...tuning,
      similarity_boost: similarityBoost,
      use_speaker_boost: useSpeakerBoost,
    },
  };
  if (!/^\w+$/.test(voice)) throw new Error(`"${voice}" is not a voice id.`);
  const route = `/v1/text-to-speech/${voice}?output_format=${outputFormat}`;
  const response = await callProvider(LABEL, callTo(route, { ...own, timeoutMs, signal }, body));
  return { audioBuffer: await readProviderBinaryResponse(response, LABEL), outputFormat };
}

export default definePluginEntry({
  id: "elevenlabs",
  register(api) {
    api.registerSpeechProvider({
      id: "elevenlabs",
      label: LABEL,
      isConfigured: ({ providerConfig }) => Boolean(providerConfig.apiKey),
      async synthesize(request) {
        const voiceCompatible = request.target === "voice-note";
        const audio = await speak(request, voiceCompatible ? "opus_48000_64" : "mp3_44100_128");
        return { ...audio, fileExtension: voiceCompatible ? ".opus" : ".mp3", voiceCompatible };
      },
      synthesizeTelephony: async (request) => ({
        ...(await speak(request, `pcm_${TELEPHONY_SAMPLE_RATE}`)),
        sampleRate: TELEPHONY_SAMPLE_RATE,
      }),
      async listVoices(account) {
        const query = new URLSearchParams({ page_size: "100" });
        const voices: VoicePage["voices"] = [];
        for (;;) {
          const page = await callProviderForJson<VoicePage>(LABEL, callTo(`/v2/voices?${query}`, account));
          voices.push(...page.voices);
          if (!page.has_more || !page.next_page_token) break;
          query.set("next_page_token", page.next_page_token);
        }
        return voices.map(({ voice_id: id, name, category, description }) => ({ id, name, category, description }));
      },
      async transcribeAudio({ buffer, mime, fileName, model = "scribe_v2", language, ...account }) {
        const body = new FormData();
        body.set("model_id", model);
        body.set("file", new Blob([new Uint8Array(buffer)], { type: mime }), fileName);
        if (language) body.set("language_code", language);
        const { text } = await callProviderForJson<{ text: string }>(
          LABEL,
          callTo("/v1/speech-to-text", account, body),
        );
        return { text, model };
      },
    });
  },
});
