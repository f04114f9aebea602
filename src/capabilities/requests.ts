import { Problem } from "../core/errors.ts";
import { type Fields, trimmedText } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { tooLarge } from "../media/download.ts";
import { askOwner, ownersOf, type Wishes } from "./owners.ts";
import type {
  DrawingRequest,
  EmbeddingRequest,
  Picture,
  Speech,
  SpeechRequest,
  UnderstandingRequest,
} from "./providers.ts";
import { embeddingSettings, mediaSettings, speechSettings } from "./settings.ts";

type From<Result> = Promise<Result & { provider: string }>;

export type UnderstoodKind = "image" | "audio" | "video";

const MIB = 1024 * 1024;
const UNDERSTANDING = {
  image: { maxBytes: 20 * MIB, prompt: "Describe this picture, and quote any text in it." },
  audio: { maxBytes: 25 * MIB, prompt: undefined },
  video: { maxBytes: 50 * MIB, prompt: "Describe this video, and quote what is said in it." },
};

function requireText(text: unknown, what: string): void {
  if (!trimmedText(text)) throw new Problem("BAD_INPUT", `${what} is missing or empty.`);
}

export async function speak(host: Host, request: SpeechRequest & Wishes): From<Speech> {
  const { text, target, voice, overrides, signal, model } = request;
  const own = speechSettings({ tts: overrides });
  const wishes = {
    signal,
    model,
    provider: request.provider ?? own.provider,
    timeoutMs: request.timeoutMs ?? own.timeoutMs,
  };
  requireText(text, "The text to speak");
  const { maxTextLength } = overrides?.maxTextLength ? own : speechSettings(host.config.current);
  if (text.length > maxTextLength) {
    throw new Problem(
      "LIMIT_EXCEEDED",
      `The text to speak has ${text.length} characters, and the limit is ${maxTextLength}`,
      {
        fix: "Shorten it, or raise tts.maxTextLength.",
      },
    );
  }
  return askOwner(host, "speech", wishes, async (speaker, call) => {
    const speech = await speaker.synthesize({ text, target, voice, overrides, ...call });
    if (!speech.audioBuffer?.length) throw new Error("It gave no audio.");
    return speech;
  });
}

export function maxBytesToUnderstand(host: Host, kind: UnderstoodKind): number {
  return mediaSettings(host.config.current)[kind].maxBytes ?? UNDERSTANDING[kind].maxBytes;
}

export async function understand(
  host: Host,
  kind: UnderstoodKind,
  request: UnderstandingRequest & Wishes,
): From<{ text: string; model?: string }> {
  const own = mediaSettings(host.config.current)[kind];
  const { buffer, contentType, fileName, language = own.language } = request;
  const prompt = request.prompt ?? own.prompt ?? UNDERSTANDING[kind].prompt;
  if (buffer.length > maxBytesToUnderstand(host, kind)) throw tooLarge(`The ${kind}`, maxBytesToUnderstand(host, kind));
  return askOwner(host, `${kind}Understanding`, request, async (understander, call) => {
    const { text, model } = await understander.understand({ buffer, contentType, fileName, prompt, language, ...call });
    if (typeof text !== "string") throw new Error("It gave no text.");
    return { text: text.trim(), model: model ?? call.model };
  });
}

export async function draw(host: Host, request: DrawingRequest & Wishes): From<{ images: Picture[]; model?: string }> {
  requireText(request.prompt, "The prompt for the picture");
  return askOwner(host, "imageGeneration", request, async (painter, call) => {
    const { images, model } = await painter.generate({ ...request, ...call });
    if (!images?.length) throw new Error("It gave no picture.");
    return { images, model: model ?? call.model };
  });
}

export function searchWeb(host: Host, args: Fields, wishes: Wishes): From<{ result: Fields }> {
  return askOwner(host, "webSearch", wishes, async (searcher, call) => ({ result: await searcher.search(args, call) }));
}

/** The embedding model in use, as `provider/model`. Vectors of different models cannot be compared. */
export async function embeddingModel(host: Host): Promise<string | undefined> {
  const [owner] = await ownersOf(host, "embeddings");
  return owner && `${owner.offer.id}/${embeddingSettings(host.config.current).model ?? owner.offer.defaultModel ?? ""}`;
}

export function embed(
  host: Host,
  { texts, purpose, ...wishes }: EmbeddingRequest & Wishes,
): From<{ vectors: number[][] }> {
  const { model } = embeddingSettings(host.config.current);
  return askOwner(host, "embeddings", { model, ...wishes }, async (embedder, call) => {
    const vectors = await embedder.embed({ texts, purpose, ...call });
    if (vectors.length !== texts.length)
      throw new Error(`It gave ${vectors.length} vectors for ${texts.length} texts.`);
    return { vectors };
  });
}
