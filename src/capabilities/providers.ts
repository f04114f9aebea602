import type { JsonSchema } from "../core/json-schema.ts";
import type { Fields } from "../core/values.ts";
import type { Media } from "../media/download.ts";

/** What a plugin offers for one capability. Of all that offer it, one is its owner and the rest stay idle. */
export interface Offer {
  id: string;
  aliases?: string[];
  /** Whether it has what it needs, such as a key. Only such an offer becomes the owner without being named. */
  isConfigured(): Promise<boolean>;
}

/** What each call to an owner carries. */
export interface OwnerCall {
  /** From the config. Absent means the provider's default. */
  model?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface SpeechRequest {
  text: string;
  /** `telephony` asks for 16-bit mono PCM. */
  target: "audio-file" | "voice-note" | "telephony";
  voice?: string;
  /** Settings in the shape of `tts`, laid over the config's for this request. */
  overrides?: Fields;
}

export interface Speech {
  audioBuffer: Buffer;
  outputFormat: string;
  fileExtension: string;
  voiceCompatible: boolean;
  sampleRate?: number;
}

export interface Speaker extends Offer {
  synthesize(request: SpeechRequest & OwnerCall): Promise<Speech>;
  listVoices(call: OwnerCall): Promise<{ id: string; name?: string }[]>;
}

export interface UnderstandingRequest extends Media {
  prompt?: string;
  language?: string;
}

export interface Understander extends Offer {
  understand(request: UnderstandingRequest & OwnerCall): Promise<{ text: string; model?: string }>;
}

export interface Picture {
  buffer: Buffer;
  mimeType: string;
  fileName?: string;
}

export interface DrawingRequest {
  prompt: string;
  count?: number;
  size?: string;
  aspectRatio?: string;
  resolution?: string;
  inputImages?: Picture[];
}

export interface Painter extends Offer {
  generate(request: DrawingRequest & OwnerCall): Promise<{ images: Picture[]; model?: string }>;
}

export interface Searcher extends Offer {
  /** The provider decides what the `web_search` tool looks like. */
  describe(): Promise<{ description: string; parameters: JsonSchema }>;
  search(args: Fields, call: OwnerCall): Promise<Fields>;
}

export interface EmbeddingRequest {
  texts: string[];
  purpose: "query" | "document";
}

export interface Embedder extends Offer {
  defaultModel?: string;
  embed(request: EmbeddingRequest & OwnerCall): Promise<number[][]>;
}

export interface Offers {
  speech: Speaker;
  imageUnderstanding: Understander;
  audioUnderstanding: Understander;
  videoUnderstanding: Understander;
  imageGeneration: Painter;
  webSearch: Searcher;
  embeddings: Embedder;
}

export type Capability = keyof Offers;

declare module "../core/registry.ts" {
  interface Contributions extends Offers {}
}
