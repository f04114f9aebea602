// Pictures shown to a chat model that the plugin names.

import { Problem } from "../../core/errors.ts";
import { describeViolation, findViolation, type JsonSchema } from "../../core/json-schema.ts";
import { type ImagePart, type TextPart, textOf } from "../../core/messages.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { detectMime } from "../../media/mime.ts";
import { safeParseJson } from "../values/records.ts";

const DEFAULT_TIMEOUT_MS = 60_000;

export interface ShownImage {
  buffer: Uint8Array;
  mime?: string;
  fileName?: string;
}

export interface VisionCall {
  provider: string;
  model: string;
  prompt?: string;
  maxTokens?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ExtractionCall extends VisionCall {
  input: (TextPart | ({ type: "image" } & ShownImage))[];
  instructions: string;
  jsonSchema?: JsonSchema;
  /** With `false`, the answer is left as text. */
  jsonMode?: boolean;
}

type Described = { text: string; provider: string; model: string };

async function partOf({ buffer, mime, fileName }: ShownImage): Promise<ImagePart> {
  const mimeType = await detectMime({ buffer, declared: mime, fileName });
  return { type: "image", data: Buffer.from(buffer).toString("base64"), mimeType };
}

async function show({ host }: PluginLink, call: VisionCall, content: (TextPart | ImagePart)[]): Promise<Described> {
  const { provider, maxTokens, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = call;
  const model = `${provider}/${call.model}`;
  // Such a model would be sent the words alone, and make up what the picture shows.
  if (content.some(({ type }) => type === "image") && !(await host.models.describe(model))?.input.includes("image")) {
    throw new Problem("UNSUPPORTED", `The model "${model}" does not take pictures`, {
      fix: 'Name one that does, or add "image" to its input in models.providers.',
    });
  }
  const answer = await host.models.complete({
    ...{ model, maxTokens, noFallback: true },
    messages: [{ role: "user", content, timestamp: Date.now() }],
    signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
  });
  return { text: textOf(answer).trim(), provider, model: answer.model };
}

export async function describeImagesWithModel(call: VisionCall & { images: ShownImage[] }): Promise<Described> {
  const question = { type: "text", text: call.prompt ?? "Describe what you see." } as const;
  return show(currentLink(), call, [question, ...(await Promise.all(call.images.map(partOf)))]);
}

export const describeImageWithModel = (call: VisionCall & ShownImage): Promise<Described> =>
  describeImagesWithModel({ ...call, images: [call] });

/** Has a model read pictures and text into JSON. It rejects an answer that does not fit `jsonSchema`. */
export async function extractStructured(
  link: PluginLink,
  call: ExtractionCall,
): Promise<Described & { parsed?: unknown; contentType: "json" | "text" }> {
  const { instructions, jsonSchema, jsonMode = true } = call;
  const form = `Answer with JSON alone.${jsonSchema ? ` It must fit this schema: ${JSON.stringify(jsonSchema)}` : ""}`;
  const parts = await Promise.all(call.input.map((part) => (part.type === "image" ? partOf(part) : part)));
  const task = { type: "text", text: jsonMode ? `${instructions}\n\n${form}` : instructions } as const;
  const answer = await show(link, call, [task, ...parts]);
  if (!jsonMode) return { ...answer, contentType: "text" };
  const parsed = safeParseJson(answer.text.replace(/^```\w*\n(.*)\n```$/s, "$1"));
  if (parsed === null) throw new Problem("UPSTREAM_FAILED", `The answer of ${call.model} is not JSON.`);
  const violation = jsonSchema && findViolation(jsonSchema, parsed);
  if (violation) throw new Problem("UPSTREAM_FAILED", describeViolation(violation, `The answer of ${call.model}`));
  return { ...answer, parsed, contentType: "json" };
}
