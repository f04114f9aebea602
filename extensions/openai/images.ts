import {
  type ImageGenerationProvider,
  type ImageGenerationRequest,
  parseOpenAiCompatibleImageResponse,
} from "openclaw/plugin-sdk/image-generation";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";
import { callTo, formOf } from "./api.ts";

const IMAGE_MODEL = "gpt-image-2";

/** The API takes a size and no ratio, so a ratio picks the size that leans the same way. */
function sizeOf({ size, aspectRatio }: ImageGenerationRequest): string | undefined {
  if (size || !aspectRatio) return size;
  const [width = 1, height = 1] = aspectRatio.split(":").map(Number);
  if (width === height) return "1024x1024";
  return width > height ? "1536x1024" : "1024x1536";
}

export const images: ImageGenerationProvider = {
  id: "openai",
  label: "OpenAI",
  defaultModel: IMAGE_MODEL,
  capabilities: { generate: { maxCount: 10 }, edit: { enabled: true } },
  async generateImage(request) {
    const { prompt, count, model = IMAGE_MODEL, inputImages = [] } = request;
    // The older models answer with a link unless asked for the bytes, and the newer ones refuse to be asked.
    const response_format = model.startsWith("dall-e") ? "b64_json" : undefined;
    const fields = { model, prompt, n: count, size: sizeOf(request), response_format };
    const files = inputImages.map(
      ({ buffer, mimeType, fileName = "image" }) => new File([buffer], fileName, { type: mimeType }),
    );
    const call =
      files.length > 0
        ? callTo("/images/edits", request, formOf({ ...fields, "image[]": files }))
        : callTo("/images/generations", request, fields);
    const answer = await callProviderForJson<{ output_format?: string }>("OpenAI images", call);
    const defaultMimeType = `image/${answer.output_format ?? "png"}`;
    return { images: parseOpenAiCompatibleImageResponse(answer, { defaultMimeType }), model };
  },
};
