import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";

/** The gateway fills these in from the model provider of the same id, when there is one. */
export interface ProviderAccess {
  apiKey?: string;
  baseUrl?: string;
  headers?: Record<string, string>;
}

interface NamedProvider {
  id: string;
  label?: string;
  aliases?: string[];
}

export interface SpeechContext {
  cfg: Config;
  /** The whole config, with the speech settings laid over it. */
  config: Config;
  /** `tts.providers.ID`. */
  providerConfig: ProviderAccess & Fields;
  timeoutMs: number;
}

export interface SpeechSynthesisRequest extends SpeechContext {
  text: string;
  target: "audio-file" | "voice-note";
  /** The `voice` that this one request asks for. */
  providerOverrides?: Fields;
  signal?: AbortSignal;
}

export type SpeechTelephonySynthesisRequest = Omit<SpeechSynthesisRequest, "target">;

export interface SpeechSynthesisResult {
  audioBuffer: Buffer;
  outputFormat: string;
  fileExtension: string;
  voiceCompatible: boolean;
}

export interface SpeechVoiceOption {
  id: string;
  name?: string;
  category?: string;
  description?: string;
}

export interface SpeechProviderPlugin extends NamedProvider {
  defaultModel?: string;
  models?: readonly string[];
  voices?: readonly string[];
  resolveConfig?(context: { cfg: Config; rawConfig: Fields; timeoutMs: number }): Fields;
  isConfigured?(context: SpeechContext): boolean;
  synthesize(request: SpeechSynthesisRequest): Promise<SpeechSynthesisResult>;
  /** Gives 16-bit mono PCM. */
  synthesizeTelephony?(
    request: SpeechTelephonySynthesisRequest,
  ): Promise<{ audioBuffer: Buffer; outputFormat: string; sampleRate: number }>;
  listVoices?(request: SpeechContext & ProviderAccess): Promise<SpeechVoiceOption[]>;
  transcribeAudio?(request: AudioTranscriptionRequest): Promise<MediaUnderstandingResult>;
}

export interface MediaUnderstandingRequest extends ProviderAccess {
  buffer: Buffer;
  fileName: string;
  mime: string;
  provider: string;
  model?: string;
  prompt?: string;
  language?: string;
  cfg: Config;
  agentDir: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export type AudioTranscriptionRequest = MediaUnderstandingRequest;
export type ImageDescriptionRequest = MediaUnderstandingRequest;
export type VideoDescriptionRequest = MediaUnderstandingRequest;

export interface MediaUnderstandingResult {
  text: string;
  model?: string;
}

export type MediaUnderstandingCapability = "image" | "audio" | "video";

export interface MediaUnderstandingProvider extends NamedProvider {
  /** With `image` here and no `describeImage`, the provider's chat model `defaultModels.image` looks at pictures. */
  capabilities?: MediaUnderstandingCapability[];
  defaultModels?: Partial<Record<MediaUnderstandingCapability, string>>;
  describeImage?(request: ImageDescriptionRequest): Promise<MediaUnderstandingResult>;
  transcribeAudio?(request: AudioTranscriptionRequest): Promise<MediaUnderstandingResult>;
  describeVideo?(request: VideoDescriptionRequest): Promise<MediaUnderstandingResult>;
}

export interface GeneratedImageAsset {
  buffer: Buffer;
  mimeType: string;
  fileName?: string;
  revisedPrompt?: string;
}

export interface ImageGenerationRequest extends ProviderAccess {
  provider: string;
  model?: string;
  prompt: string;
  count?: number;
  size?: string;
  aspectRatio?: string;
  resolution?: string;
  inputImages?: GeneratedImageAsset[];
  cfg: Config;
  agentDir: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface ImageGenerationResult {
  images: GeneratedImageAsset[];
  model?: string;
}

export interface ImageGenerationProvider extends NamedProvider {
  defaultModel?: string;
  models?: string[];
  capabilities?: { generate?: { maxCount?: number } & Fields; edit?: { enabled?: boolean } & Fields } & Fields;
  isConfigured?(context: { cfg: Config; agentDir: string } & ProviderAccess): boolean;
  generateImage?(request: ImageGenerationRequest): Promise<ImageGenerationResult>;
  /** Another name for `generateImage`. */
  generate?(request: ImageGenerationRequest): Promise<ImageGenerationResult>;
}

export interface WebSearchProviderToolDefinition {
  description: string;
  parameters: Fields;
  execute(args: Fields, context?: { signal?: AbortSignal }): Promise<Fields>;
}

export interface WebSearchProviderPlugin extends NamedProvider {
  hint?: string;
  requiresCredential?: boolean;
  envVars?: string[];
  /** A model provider whose key serves for search too. */
  authProviderId?: string;
  getCredentialValue?(searchConfig?: Fields): unknown;
  getConfiguredCredentialValue?(config?: Config): unknown;
  createTool(context: { config: Config; searchConfig: Fields }): WebSearchProviderToolDefinition | null;
}

export interface EmbeddingProviderCallOptions {
  inputType?: "query" | "document";
  signal?: AbortSignal;
}

export interface EmbeddingProvider {
  id: string;
  model: string;
  embedBatch(inputs: string[], options?: EmbeddingProviderCallOptions): Promise<number[][]>;
  embed?(input: string, options?: EmbeddingProviderCallOptions): Promise<number[]>;
  /** The older name of `embed`. */
  embedQuery?(input: string): Promise<number[]>;
  close?(): Awaitable<void>;
}

export interface EmbeddingProviderCreateOptions {
  config: Config;
  agentDir: string;
  provider: string;
  model: string;
  remote: ProviderAccess;
}

export interface EmbeddingProviderAdapter extends NamedProvider {
  defaultModel?: string;
  /** A `local` adapter needs no key. */
  transport?: "local" | "remote";
  authProviderId?: string;
  create(options: EmbeddingProviderCreateOptions): Promise<{ provider: EmbeddingProvider | null }>;
}
