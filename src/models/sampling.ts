import { Problem } from "../core/errors.ts";
import type { Fields } from "../core/values.ts";
import { type ModelRequest, refOf, type Sampling } from "./model.ts";

/** What a protocol calls each setting that it has. */
export type SamplingNames = Partial<Record<keyof Sampling, string>>;

export const OPENAI_SAMPLING: Required<SamplingNames> = {
  temperature: "temperature",
  topP: "top_p",
  topK: "top_k",
  stop: "stop",
  seed: "seed",
  frequencyPenalty: "frequency_penalty",
  presencePenalty: "presence_penalty",
  logitBias: "logit_bias",
};

/**
 * A request's sampling settings, under a protocol's names. One from the config that the model lacks is left out, since
 * the config serves many models. One that a client asked for is refused, unless it asks for what happens anyway.
 */
export function samplingFields({ model, params, sampling = {} }: ModelRequest, names: SamplingNames): Fields {
  const fields: Fields = {};
  for (const [key, usualName] of Object.entries(OPENAI_SAMPLING) as [keyof Sampling, string][]) {
    const name = names[key];
    if (name) fields[name] = params[key];
    if (name || sampling[key] === undefined || (key === "temperature" && sampling[key] === 1)) continue;
    const when = model.reasoning ? ", or not while it thinks" : "";
    throw new Problem("BAD_INPUT", `${refOf(model)} does not take "${usualName}"${when}`, {
      fix: "Leave it out of the request, or choose another model.",
    });
  }
  return fields;
}
