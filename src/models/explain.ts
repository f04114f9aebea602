import { isContextOverflow } from "@earendil-works/pi-ai/utils/overflow";
import { Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import type { Access } from "./access.ts";
import { describeSource, missingKey, repairHint, signInCommand } from "./keys.ts";
import { type Answer, type Model, refOf } from "./model.ts";
import { ownerOf } from "./provider.ts";

const OLLAMA_OVERFLOW = /input length exceeds the context length/;

/** Google answers a bad key with 400. */
export const isBadKey = ({ failure, errorMessage = "" }: Answer): boolean =>
  failure?.status === 401 || failure?.status === 403 || /API key not valid|API_KEY_INVALID/.test(errorMessage);

export const isOverflow = (answer: Answer): boolean =>
  answer.failure?.kind === "overflow" ||
  answer.failure?.status === 413 ||
  OLLAMA_OVERFLOW.test(answer.errorMessage ?? "") ||
  (answer.failure?.status !== 429 && isContextOverflow({ ...answer, content: [] }));

function adviceOn({ failure }: Answer, { provider }: Model): string {
  if (failure?.kind === "cut") return "Send the message again.";
  if (failure?.status === 404) return `Check the model's id, and the baseUrl and api of models.providers.${provider}.`;
  if (failure?.status === 402 || (failure?.status === 429 && !failure.transient)) {
    return `Check the plan and balance of your "${provider}" account.`;
  }
  if (!failure?.transient) return "If it happens again, start afresh with /new or choose another model with /model.";
  const when = failure.retryAfterMs ? `in ${Math.ceil(failure.retryAfterMs / 1000)} s` : "in a moment";
  return `Try again ${when}, or name other models in agents.defaults.model.fallbacks.`;
}

/** Turns a failed attempt into an error that says what to do. */
export async function explainFailure(host: Host, model: Model, access: Access, answer: Answer): Promise<Problem> {
  const { provider } = model;
  const said = host.log.redact(answer.errorMessage ?? "no reason was given");
  if (isBadKey(answer)) {
    const { key } = access;
    if (!key) return missingKey(host, provider);
    const owner = ownerOf(host, provider);
    const hint = await repairHint(host, provider, key.source === "profile" ? key.name : undefined);
    const usual = owner && key.source !== "config" ? `Replace it, or run ${signInCommand(provider)}.` : "Replace it.";
    const what = `"${provider}" refused the key from ${describeSource(provider, key)}: ${said}`;
    return new Problem("UNAUTHORIZED", what, { fix: hint ?? usual });
  }
  if (isOverflow(answer)) {
    return new Problem("LIMIT_EXCEEDED", `The conversation is too long for ${refOf(model)}: ${said}`, {
      fix: "Start afresh with /new, or choose a larger model with /model.",
    });
  }
  if (answer.failure?.kind === "unreachable") {
    return new Problem("UNREACHABLE", `${refOf(model)} cannot be reached: ${said}`, {
      fix: `Check the network, that its server is running, and models.providers.${provider}.baseUrl.`,
    });
  }
  const code = answer.failure?.transient ? "UNREACHABLE" : "UPSTREAM_FAILED";
  return new Problem(code, `${refOf(model)} failed: ${said}`, { fix: adviceOn(answer, model) });
}
