import { Problem } from "../core/errors.ts";
import { type Fields, listOf, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { keepForChat, requireOwnFile } from "../media/chat-files.ts";
import type { Media } from "../media/download.ts";
import { kindOfMime } from "../media/mime.ts";
import { loadMedia, mediaDirOf, saveMedia } from "../media/store.ts";
import { type ToolCall, type ToolResult, textResult } from "../tools/tool.ts";
import { homeOf } from "../workspace/reach.ts";
import type { DrawingRequest } from "./providers.ts";
import { draw, searchWeb, understand } from "./requests.ts";
import { speakToFile } from "./spoken-replies.ts";
import { markUntrusted } from "./untrusted.ts";

interface Sources {
  image?: string;
  images?: string[];
}

export async function tts(host: Host, { text, voice }: Fields, { signal }: ToolCall): Promise<ToolResult> {
  const { file, provider, voiceCompatible } = await speakToFile(host, {
    text: text as string,
    voice: voice as string,
    signal,
  });
  const media = { mediaUrls: [file], audioAsVoice: voiceCompatible };
  return textResult("The audio is made, and goes out with your reply.", { provider, audioPath: file, media });
}

export async function image(host: Host, params: Fields, call: ToolCall): Promise<ToolResult> {
  const files = await loadAll(host, params, call);
  if (files.length === 0) throw new Problem("BAD_INPUT", 'Give "image" or "images".');
  const answers = await Promise.all(
    files.map((file) => {
      const kind = kindOfMime(file.contentType);
      if (!kind || kind === "document")
        throw new Problem("BAD_INPUT", `${file.contentType} is no picture, audio or video.`);
      return understand(host, kind, { ...file, prompt: params.prompt as string | undefined, signal: call.signal });
    }),
  );
  const texts = answers.map(({ text }, index) => (answers.length > 1 ? `${index + 1}. ${text}` : text));
  return textResult(texts.join("\n\n"), { answers });
}

export async function image_generate(host: Host, params: Fields, call: ToolCall): Promise<ToolResult> {
  const { prompt, count, size, aspectRatio } = params as Partial<DrawingRequest>;
  const originals = await loadAll(host, params, call);
  const other = originals.find(({ contentType }) => kindOfMime(contentType) !== "image");
  if (other) throw new Problem("BAD_INPUT", `${other.contentType} is not a picture.`);
  const inputImages = originals.map(({ contentType, ...file }) => ({ ...file, mimeType: contentType }));
  const request = { prompt: prompt as string, count, size, aspectRatio, signal: call.signal };
  const { images, provider, model } = await draw(host, inputImages.length > 0 ? { ...request, inputImages } : request);
  const saved = await Promise.all(
    images.map(({ buffer, mimeType }) => {
      return saveMedia(host.paths, buffer, { contentType: mimeType, folder: "generated", maxBytes: buffer.length });
    }),
  );
  const mediaUrls = saved.map(({ path }) => path);
  await keepForChat(host, call.caller, mediaUrls);
  return textResult(`These go out with your reply:\n${mediaUrls.join("\n")}`, {
    provider,
    model,
    media: { mediaUrls },
  });
}

export async function web_search(host: Host, params: Fields, { signal }: ToolCall): Promise<ToolResult> {
  const { result } = await searchWeb(host, params, { signal });
  const json = JSON.stringify(result ?? null);
  const text = valueAt(result, ["externalContent", "wrapped"]) ? json : markUntrusted(json, "web_search");
  return { ...textResult(text, result), isError: Boolean(result?.error) };
}

function loadAll(host: Host, { image, images }: Sources, { caller, signal }: ToolCall): Promise<Media[]> {
  const roots = [homeOf(host, caller), mediaDirOf(host.paths)];
  return Promise.all(
    [...listOf(image), ...listOf(images)].map(async (source) => {
      await requireOwnFile(host, caller, source, "model");
      return loadMedia(source, { roots, signal });
    }),
  );
}
