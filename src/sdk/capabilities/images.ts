import { Problem } from "../../core/errors.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../core/values.ts";
import { extensionOfMime } from "../../media/mime.ts";
import { bearerCall, callProviderForJson } from "../providers/http.ts";
import { normalizeOptionalString } from "../values/strings.ts";
import type { GeneratedImageAsset, ImageGenerationProvider, ImageGenerationRequest } from "./types.ts";

const USUAL_TYPE = "image/png";

interface Naming {
  defaultMimeType?: string;
  fileNamePrefix?: string;
}

export const imageFileExtensionForMimeType = (mimeType?: string, fallback = "png"): string =>
  extensionOfMime(mimeType)?.slice(1) ?? fallback;

export const toImageDataUrl = (image: { buffer: Buffer; mimeType?: string; defaultMimeType?: string }): string =>
  `data:${image.mimeType || image.defaultMimeType || USUAL_TYPE};base64,${image.buffer.toString("base64")}`;

export function parseImageDataUrl(url: string): { mimeType: string; base64: string } | undefined {
  const [head = "", mimeType] = /^data:(image\/[^;,]+)(?:;[^,]*)?;base64,/i.exec(url) ?? [];
  const base64 = url.slice(head.length).replaceAll(/\s/g, "");
  return mimeType && base64 && !/[^\w+/=]/.test(base64) ? { mimeType, base64 } : undefined;
}

export function generatedImageAssetFromBase64(
  image: Naming & { base64?: string; index: number; mimeType?: string; revisedPrompt?: string },
): GeneratedImageAsset | undefined {
  const { base64 = "", index, revisedPrompt, fileNamePrefix = "image" } = image;
  const [buffer, mimeType] = [Buffer.from(base64, "base64"), image.mimeType || image.defaultMimeType || USUAL_TYPE];
  const fileName = `${fileNamePrefix}-${index + 1}.${imageFileExtensionForMimeType(mimeType)}`;
  return buffer.length > 0 ? { buffer, mimeType, fileName, revisedPrompt } : undefined;
}

export function generatedImageAssetFromDataUrl(
  image: Naming & { dataUrl: string; index: number },
): GeneratedImageAsset | undefined {
  return generatedImageAssetFromBase64({ ...image, ...parseImageDataUrl(image.dataUrl) });
}

export function generatedImageAssetFromOpenAiCompatibleEntry(
  entry: Fields,
  index: number,
  naming?: Naming,
): GeneratedImageAsset | undefined {
  const [base64, mimeType, revisedPrompt] = [entry.b64_json, entry.mime_type, entry.revised_prompt].map(
    normalizeOptionalString,
  );
  return generatedImageAssetFromBase64({ ...naming, index, base64, mimeType, revisedPrompt });
}

export const parseOpenAiCompatibleImageResponse = (answer: unknown, naming?: Naming): GeneratedImageAsset[] =>
  listOf(valueAt(answer, ["data"]))
    .filter(isRecord)
    .flatMap((entry, index) => generatedImageAssetFromOpenAiCompatibleEntry(entry, index, naming) ?? []);

interface Order {
  req: ImageGenerationRequest;
  inputImages: GeneratedImageAsset[];
  model: string;
  count: number;
  mode: "generate" | "edit";
}

type BuildRequest = (order: Order) => { kind: "json"; body: Fields } | { kind: "multipart"; form: FormData };

export interface OpenAiCompatibleImageProviderOptions
  extends Pick<ImageGenerationProvider, "id" | "label" | "models" | "capabilities"> {
  defaultModel: string;
  defaultBaseUrl: string;
  normalizeModel?(model: string | undefined, fallback: string): string;
  resolveCount?(order: Pick<Order, "req" | "mode">): number;
  resolveBaseUrl?(context: { req: ImageGenerationRequest; providerConfig: unknown; defaultBaseUrl: string }): string;
  buildGenerateRequest: BuildRequest;
  buildEditRequest: BuildRequest;
  response?: Naming;
}

/** A provider for a service that draws as OpenAI's image API does. */
export function createOpenAiCompatibleImageGenerationProvider(
  options: OpenAiCompatibleImageProviderOptions,
): ImageGenerationProvider {
  const { id, label = id, models, capabilities, defaultModel, defaultBaseUrl } = options;
  return {
    ...{ id, label, models, capabilities, defaultModel },
    isConfigured: ({ apiKey }) => Boolean(apiKey),
    async generateImage(req) {
      const { inputImages = [] } = req;
      const mode = inputImages.length > 0 ? "edit" : "generate";
      const model = options.normalizeModel?.(req.model, defaultModel) ?? req.model ?? defaultModel;
      const count = options.resolveCount?.({ req, mode }) ?? req.count ?? 1;
      const order: Order = { req, inputImages, model, count, mode };
      const request = mode === "edit" ? options.buildEditRequest(order) : options.buildGenerateRequest(order);
      const providerConfig = valueAt(req.cfg, ["models", "providers", id]);
      const baseUrl =
        options.resolveBaseUrl?.({ req, providerConfig, defaultBaseUrl }) ?? req.baseUrl ?? defaultBaseUrl;
      const path = mode === "edit" ? "/images/edits" : "/images/generations";
      const call = bearerCall(path, { ...req, baseUrl }, request.kind === "json" ? request.body : request.form);
      const images = parseOpenAiCompatibleImageResponse(await callProviderForJson(label, call), options.response);
      if (images.length === 0) throw new Problem("UPSTREAM_FAILED", `${label} answered without an image.`);
      return { images, model };
    },
  };
}
