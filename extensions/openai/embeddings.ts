import type { EmbeddingProviderAdapter } from "openclaw/plugin-sdk/embedding-providers";
import { callProviderForJson } from "openclaw/plugin-sdk/provider-http";
import { callTo } from "./api.ts";

const EMBEDDING_MODEL = "text-embedding-3-small";

type Embedded = { data: { index: number; embedding: number[] }[] };

export const embeddings: EmbeddingProviderAdapter = {
  id: "openai",
  defaultModel: EMBEDDING_MODEL,
  transport: "remote",
  async create({ model: chosen, remote }) {
    const model = chosen || EMBEDDING_MODEL;
    const embedBatch = async (input: string[], options?: { signal?: AbortSignal }): Promise<number[][]> => {
      const call = callTo("/embeddings", { ...remote, signal: options?.signal }, { model, input });
      const { data } = await callProviderForJson<Embedded>("OpenAI embeddings", call);
      return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
    };
    return { provider: { id: "openai", model, embedBatch } };
  },
};
