import { BYTES_PER_TOKEN, estimateTokens } from "../../agent/context/budget.ts";
import { attempt, type Fields, isRecord, memoize } from "../../core/values.ts";
import type { Failure, ModelRequest } from "../model.ts";
import type { Draft } from "./draft.ts";

/** How one family of servers is spoken to. */
export interface Protocol<Event = never> {
  /** The path goes after the model's `baseUrl`. */
  request(request: ModelRequest): { path: string; headers: Record<string, string | undefined>; body: Fields };
  /** Adds one event of the stream, or a whole answer that was not streamed, to the draft. */
  read(event: Event, draft: Draft): void;
}

/** Thrown inside an attempt, which then ends with this failure. */
export class AttemptFailed extends Error {
  readonly failure: Failure;

  constructor(message: string, failure: Failure) {
    super(message);
    this.failure = failure;
  }
}

export const bearer = (apiKey?: string): string | undefined => apiKey && `Bearer ${apiKey}`;

export const dataUrlOf = ({ mimeType, data }: { mimeType: string; data: string }): string =>
  `data:${mimeType};base64,${data}`;

/** However full the window seems, an eighth of it is asked for, up to this much. The server says whether that fits. */
const USUAL_ANSWER_TOKENS = 8192;
/** Estimates of a prompt's size may be low by this factor. */
const ESTIMATE_MARGIN = 1.3;

const charsIn = memoize((parameters: object) => JSON.stringify(parameters).length);

/** Many servers refuse a limit that would not fit in the window beside the prompt, however short the answer will be. */
export function maxTokensOf({ model, params, systemPrompt = "", messages, tools }: ModelRequest, extra = 0): number {
  const fixedChars = tools.reduce(
    (sum, tool) => sum + tool.description.length + charsIn(tool.parameters),
    systemPrompt.length,
  );
  const room = Math.floor(
    model.contextWindow - (estimateTokens(messages) + fixedChars / BYTES_PER_TOKEN) * ESTIMATE_MARGIN,
  );
  const least = Math.min(USUAL_ANSWER_TOKENS, Math.ceil(model.contextWindow / 8));
  return Math.min((params.maxTokens ?? model.maxTokens) + extra, model.maxTokens, Math.max(room, least));
}

/** Servers refuse an empty list of tools. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** Strict servers want parameters to be one object with `properties`, so a union's fields are offered side by side. */
export const objectSchemaOf = memoize((parameters: object): Fields => {
  const { anyOf, oneOf, allOf, ...schema } = parameters as Fields;
  const variants = [schema, anyOf, oneOf, allOf].flat().filter(isRecord);
  const choices = new Map<string, unknown[]>();
  for (const variant of variants) {
    for (const [name, field] of Object.entries(isRecord(variant.properties) ? variant.properties : {})) {
      choices.set(name, [...(choices.get(name) ?? []), field]);
    }
  }
  const fields = [...choices].map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]]);
  return { ...schema, type: "object", properties: Object.fromEntries(fields) };
});

export const declined = (reason: string): AttemptFailed =>
  new AttemptFailed(reason, { kind: "refused", transient: false });

/** The model or its server slipped, and is likely to do better when asked again. */
export const slipped = (reason: string): AttemptFailed =>
  new AttemptFailed(reason, { kind: "refused", transient: true });

/** Tools in the form that OpenAI's chat completions made common. */
export const functionToolsOf = ({ tools }: ModelRequest): Fields[] | undefined =>
  unlessEmpty(
    tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters: objectSchemaOf(parameters) },
    })),
  );

export const wantsLongCache = ({ model, params }: ModelRequest): boolean =>
  params.cacheRetention === "long" && model.compat?.supportsLongCacheRetention !== false;

export const longCacheOf = (request: ModelRequest): string | undefined => (wantsLongCache(request) ? "24h" : undefined);

export const parseJson = (text: string): unknown => attempt(() => JSON.parse(text));
