// Wrappers that ask a vendor for a quicker, cheaper or terser service.

import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { VERSION } from "../../host/versions.ts";
import { asNonArrayRecord, parseBooleanValue } from "../values/records.ts";
import { createPayloadPatchStreamWrapper, plainStream, type StreamCall } from "./streams.ts";
import type { ProviderRuntimeModel, StreamFn } from "./types.ts";

/** A function is asked at each request. */
type Switch = boolean | undefined | (() => boolean | undefined);

const isOn = (value: Switch): boolean => (typeof value === "function" ? value() : value) === true;

const speaksResponses = ({ model }: StreamCall): boolean => model.api.endsWith("-responses");

/** Servers that only imitate OpenAI's refuse its tiers. */
const isAtOpenAi = ({ baseUrl }: ProviderRuntimeModel): boolean =>
  /^https:\/\/(api\.openai\.com|chatgpt\.com)(\/|$)/i.test(baseUrl);

function choiceIn(name: string, given: unknown, choices: string[]): string | undefined {
  const choice = choices.find((each) => each === String(given).trim().toLowerCase());
  if (choice || given === undefined) return choice;
  throw new Problem("CONFIG_INVALID", `The model's params.${name} is ${JSON.stringify(given)}`, {
    fix: `Use one of: ${choices.join(", ")}.`,
  });
}

export const resolveOpenAIServiceTier = (params?: Fields): string | undefined =>
  choiceIn("serviceTier", params?.serviceTier ?? params?.service_tier, ["auto", "default", "flex", "priority"]);

export const resolveOpenAITextVerbosity = (params?: Fields): string | undefined =>
  choiceIn("textVerbosity", params?.textVerbosity ?? params?.text_verbosity, ["low", "medium", "high"]);

export const resolveOpenAIFastMode = (params?: Fields): boolean | undefined =>
  parseBooleanValue(params?.fastMode ?? params?.fast_mode);

function withServiceTier(inner: StreamFn | undefined, tier: string, enabled: Switch): StreamFn {
  const shouldPatch = (call: StreamCall): boolean => isOn(enabled) && speaksResponses(call) && isAtOpenAi(call.model);
  const patch = ({ payload }: { payload: Fields }): void => {
    payload.service_tier ??= tier;
  };
  return createPayloadPatchStreamWrapper(inner, patch, { shouldPatch });
}

export const createOpenAIServiceTierWrapper = (inner: StreamFn | undefined, tier: string): StreamFn =>
  withServiceTier(inner, tier, true);

export const createOpenAIFastModeWrapper = (inner?: StreamFn, enabled: Switch = true): StreamFn =>
  withServiceTier(inner, "priority", enabled);

export function createOpenAITextVerbosityWrapper(inner: StreamFn | undefined, verbosity: string): StreamFn {
  const patch = ({ payload }: { payload: Fields }): void => {
    payload.text = { verbosity, ...asNonArrayRecord(payload.text) };
  };
  return createPayloadPatchStreamWrapper(inner, patch, { shouldPatch: speaksResponses });
}

/** Tells OpenAI, and nobody else, which program is asking. */
export function createOpenAIAttributionHeadersWrapper(inner: StreamFn = plainStream): StreamFn {
  return (model, context, options) => {
    const headers = { ...options?.headers, originator: "pulseclaw", version: VERSION };
    return inner(model, context, isAtOpenAi(model) ? { ...options, headers } : options);
  };
}

/** MiniMax sells its quick service as a model of its own. */
export function createMinimaxFastModeWrapper(inner: StreamFn = plainStream, enabled?: Switch): StreamFn {
  return (model, context, options) => {
    const hasQuickTwin = model.provider.startsWith("minimax") && /^MiniMax-M2\.\d$/.test(model.id);
    return inner(hasQuickTwin && isOn(enabled) ? { ...model, id: `${model.id}-highspeed` } : model, context, options);
  };
}

/** Z.AI streams a tool call's arguments only when it is asked to. */
export const createToolStreamWrapper = (inner: StreamFn | undefined, enabled: boolean): StreamFn =>
  createPayloadPatchStreamWrapper(inner, ({ payload }) => Object.assign(payload, { tool_stream: true }), {
    shouldPatch: () => enabled,
  });

export const defaultToolStreamExtraParams = (params?: Fields): Fields => ({
  ...params,
  tool_stream: params?.tool_stream ?? true,
});
