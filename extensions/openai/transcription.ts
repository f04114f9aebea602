import {
  type MediaUnderstandingProvider,
  transcribeOpenAiCompatibleAudio,
} from "openclaw/plugin-sdk/media-understanding";
import { usualOpenAIBaseUrl } from "openclaw/plugin-sdk/provider-http";

const TRANSCRIPTION_MODEL = "gpt-4o-mini-transcribe";

export const understanding: MediaUnderstandingProvider = {
  id: "openai",
  capabilities: ["image", "audio"],
  defaultModels: { image: "gpt-5.4-mini", audio: TRANSCRIPTION_MODEL },
  transcribeAudio: (request) =>
    transcribeOpenAiCompatibleAudio({
      ...request,
      label: "OpenAI transcription",
      defaultBaseUrl: usualOpenAIBaseUrl(),
      defaultModel: TRANSCRIPTION_MODEL,
    }),
};
