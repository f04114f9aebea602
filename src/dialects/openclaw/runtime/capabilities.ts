import type { Wishes } from "../../../capabilities/owners.ts";
import type { DrawingRequest, Picture, Speech, SpeechRequest } from "../../../capabilities/providers.ts";
import type { UnderstoodKind } from "../../../capabilities/requests.ts";
import { choiceOfRef, mediaSettings } from "../../../capabilities/settings.ts";
import { merge } from "../../../config/includes.ts";
import type { Config } from "../../../config/setting.ts";
import { messageOf, Problem } from "../../../core/errors.ts";
import type { Fields } from "../../../core/values.ts";
import type { Media } from "../../../media/download.ts";
import type { PluginLink } from "../../link.ts";
import { asBuffer } from "../capabilities/access.ts";
import { listed } from "../capabilities/listed.ts";

type SpeechParams = Omit<SpeechRequest, "target"> & Wishes & { channel?: string; cfg?: Config };
type Spoken = Speech & { provider: string };
type Attempt<Result> = Promise<({ success: true; latencyMs: number } & Result) | { success: false; error: string }>;

interface PreparedSpeech {
  cfg: Config;
  /** Pulseclaw reads no `[[tts:…]]` directives in a text, so the text stays as it is. */
  directives: { cleanedText: string; hasDirective: false; overrides: Fields; warnings: string[] };
}

export interface SpeechRuntime {
  synthesize(params: SpeechParams): Promise<Spoken>;
  textToSpeech(params: SpeechParams): Attempt<Omit<Spoken, "audioBuffer"> & { audioPath: string }>;
  textToSpeechTelephony(params: SpeechParams): Attempt<Spoken>;
  /** Gives a config with `override` laid over its `tts`. Speech that is asked for with that config follows it. */
  prepareTtsRequest(params: { cfg?: Config; override?: Fields; text: string }): Promise<PreparedSpeech>;
  listVoices(params?: Wishes): Promise<{ id: string; name?: string }[]>;
}

/** Plugins pass their whole config and more along, and only this much goes to the host. */
const wishesOf = ({ provider, model, timeoutMs, signal }: Wishes = {}): Wishes => ({
  provider,
  model,
  timeoutMs,
  signal,
});

async function attempt<Result>(work: () => Promise<Result>): Attempt<Result> {
  const startedAt = Date.now();
  try {
    return { ...(await work()), success: true, latencyMs: Date.now() - startedAt };
  } catch (error) {
    return { success: false, error: messageOf(error) };
  }
}

export function speechRuntime(link: PluginLink): SpeechRuntime {
  // The gateway speaks by its live config, so it is sent only what a prepared one changes.
  const prepared = new WeakMap<Config, Fields>();
  const overridesWith = (cfg?: Config, more: Fields = {}): Fields => merge(cfg && prepared.get(cfg), more) as Fields;

  async function speak(params: SpeechParams, target: SpeechRequest["target"]): Promise<Spoken> {
    const speech = await link.host.capabilities.speak({
      text: params.text,
      voice: params.voice,
      overrides: overridesWith(params.cfg, params.overrides),
      target,
      ...wishesOf(params),
    });
    return { ...speech, audioBuffer: asBuffer(speech.audioBuffer) };
  }
  return {
    synthesize: (params) => speak(params, "audio-file"),
    textToSpeech: (params) =>
      attempt(async () => {
        const { audioBuffer, ...speech } = await speak(params, params.channel ? "voice-note" : "audio-file");
        const { saveMedia } = await import("../../../media/store.ts");
        const saved = await saveMedia(link.paths, audioBuffer, {
          fileName: `speech${speech.fileExtension}`,
          folder: "generated",
        });
        return { ...speech, audioPath: saved.path };
      }),
    textToSpeechTelephony: (params) => attempt(() => speak(params, "telephony")),
    async prepareTtsRequest({ cfg: given = link.config(), override = {}, text }) {
      const cfg = merge(given, { tts: override }) as Config;
      prepared.set(cfg, overridesWith(given, override));
      return { cfg, directives: { cleanedText: text, hasDirective: false, overrides: override, warnings: [] } };
    },
    listVoices: async (params) => (await link.host.capabilities.listVoices(wishesOf(params))).voices,
  };
}

export interface FileParams extends Wishes {
  buffer?: Uint8Array;
  filePath?: string;
  mime?: string;
  prompt?: string;
  language?: string;
}

type Understand<Params = FileParams> = (
  params: Params,
) => Promise<{ text?: string; provider?: string; model?: string }>;

export type UnderstandingRuntime = Record<
  `${"describeImage" | "transcribeAudio" | "describeVideo"}${"" | "File"}` | "describeImageFileWithModel",
  Understand
> & {
  runFile: Understand<FileParams & { capability?: UnderstoodKind }>;
  /** How large a recording may be, to be transcribed. */
  resolveAudioInputBudget(): Promise<{ enabled: false } | { enabled: true; maxBytes: number }>;
};

export function understandingRuntime(link: PluginLink): UnderstandingRuntime {
  async function mediaOf({ buffer, filePath, mime }: FileParams): Promise<Media> {
    const [{ detectMime }, { readFile }] = await Promise.all([
      import("../../../media/mime.ts"),
      import("node:fs/promises"),
    ]);
    const bytes = buffer ?? (filePath && (await readFile(filePath)));
    if (!bytes) throw new Problem("BAD_INPUT", "Give the media as a buffer or a filePath.");
    return {
      buffer: asBuffer(bytes),
      contentType: await detectMime({ buffer: bytes, declared: mime, fileName: filePath }),
    };
  }
  const of =
    (wanted?: UnderstoodKind): Understand =>
    async (params) => {
      const media = await mediaOf(params);
      const kind =
        wanted ?? (["image", "audio", "video"] as const).find((family) => media.contentType.startsWith(family));
      if (!kind) throw new Problem("UNSUPPORTED", `${media.contentType} is no picture, audio or video.`);
      return link.host.capabilities.understand(kind, {
        ...media,
        prompt: params.prompt,
        language: params.language,
        ...wishesOf(params),
      });
    };
  /** OpenClaw's own signatures give no text, rather than an error, for a kind that the config turns off. */
  const ofFile =
    (kind: UnderstoodKind): Understand =>
    async (params) =>
      mediaSettings(link.config())[kind].enabled ? of(kind)(params) : { text: undefined };
  return {
    describeImage: of("image"),
    transcribeAudio: of("audio"),
    describeVideo: of("video"),
    describeImageFile: ofFile("image"),
    transcribeAudioFile: ofFile("audio"),
    describeVideoFile: ofFile("video"),
    describeImageFileWithModel: of("image"),
    resolveAudioInputBudget: async () =>
      mediaSettings(link.config()).audio.enabled
        ? { enabled: true, maxBytes: await link.host.capabilities.maxBytesToUnderstand("audio") }
        : { enabled: false },
    runFile: (params) => (params.capability ? ofFile(params.capability) : of())(params),
  };
}

export interface ImageGenerationRuntime {
  generate(
    params: DrawingRequest & Wishes & { modelOverride?: string },
  ): Promise<{ images: Picture[]; provider: string; model?: string }>;
  listProviders(): object[];
}

export function imageGenerationRuntime(link: PluginLink): ImageGenerationRuntime {
  return {
    async generate({ prompt, count, size, aspectRatio, resolution, inputImages, modelOverride, ...rest }) {
      const wishes = { ...wishesOf(rest), ...(modelOverride ? choiceOfRef(modelOverride) : {}) };
      const drawn = await link.host.capabilities.draw({
        prompt,
        count,
        size,
        aspectRatio,
        resolution,
        inputImages,
        ...wishes,
      });
      return { ...drawn, images: drawn.images.map((image) => ({ ...image, buffer: asBuffer(image.buffer) })) };
    },
    listProviders: () => listed(link, "imageGeneration"),
  };
}

export interface WebSearchRuntime {
  search(
    params: Fields & { args?: Fields; providerId?: string; signal?: AbortSignal },
  ): Promise<{ provider: string; result: Fields }>;
  listProviders(): object[];
}

export function webSearchRuntime(link: PluginLink): WebSearchRuntime {
  return {
    search: ({ args, providerId, signal, cfg: _cfg, config: _config, ...bare }) =>
      link.host.capabilities.searchWeb(args ?? bare, { provider: providerId, signal }),
    listProviders: () => listed(link, "webSearch"),
  };
}
