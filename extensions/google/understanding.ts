import type { MediaUnderstandingProvider, VideoDescriptionRequest } from "openclaw/plugin-sdk/media-understanding";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";

export const GEMINI_URL = "https://generativelanguage.googleapis.com/v1beta";
const MEDIA_MODEL = "gemini-flash-latest";

interface Generated {
  candidates?: { content?: { parts?: { text?: string; thought?: boolean }[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
}

async function understand(
  request: VideoDescriptionRequest,
  usualPrompt: string,
): Promise<{ text: string; model: string }> {
  const {
    buffer,
    mime,
    prompt = usualPrompt,
    model = MEDIA_MODEL,
    baseUrl = GEMINI_URL,
    apiKey,
    timeoutMs,
    signal,
  } = request;
  const parts = [{ inlineData: { mimeType: mime.split(";")[0], data: buffer.toString("base64") } }, { text: prompt }];
  const { candidates: [first] = [], promptFeedback } = await callProviderForJson<Generated>("Gemini", {
    baseUrl,
    path: `/models/${encodeURIComponent(model)}:generateContent`,
    headers: { "x-goog-api-key": apiKey, ...request.headers },
    body: { contents: [{ role: "user", parts }] },
    timeoutMs,
    signal,
  });
  const text = (first?.content?.parts ?? [])
    .map((part) => (part.thought ? "" : (part.text ?? "")))
    .join("")
    .trim();
  if (!text)
    throw new Error(`Gemini gave no text, for the reason ${promptFeedback?.blockReason ?? first?.finishReason}.`);
  return { text, model };
}

export const understanding: MediaUnderstandingProvider = {
  id: "google",
  capabilities: ["image", "audio", "video"],
  defaultModels: { image: MEDIA_MODEL, audio: MEDIA_MODEL, video: MEDIA_MODEL },
  transcribeAudio: (request) => understand(request, "Write down what is said, word for word, and nothing else."),
  describeVideo: (request) => understand(request, "Describe what happens in this video, and what is said."),
};
