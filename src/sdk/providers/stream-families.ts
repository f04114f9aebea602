import { Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import { readStringValue } from "../values/strings.ts";
import * as reasoning from "./reasoning-wrappers.ts";
import * as service from "./service-wrappers.ts";
import { composeProviderStreamWrappers } from "./streams.ts";
import type { ProviderPlugin, ProviderWrapStreamFnContext, StreamFn } from "./types.ts";

type Wrap = (context: ProviderWrapStreamFnContext) => StreamFn | undefined;

/** A router that picks the model itself is told no effort, since its pick may take none. */
const throughRouter: Wrap = ({ streamFn, modelId, thinkingLevel }) => {
  const takesNone = /^(auto|kilo-auto\/balanced)$/.test(modelId) || reasoning.isProxyReasoningUnsupported(modelId);
  return reasoning.createOpenRouterWrapper(streamFn, takesNone ? undefined : thinkingLevel);
};

const FAMILIES = {
  "google-thinking": ({ streamFn, thinkingLevel }) =>
    reasoning.createGoogleThinkingPayloadWrapper(streamFn, thinkingLevel),
  "kilocode-thinking": throughRouter,
  "openrouter-thinking": throughRouter,
  "moonshot-thinking": ({ streamFn, thinkingLevel, extraParams }) =>
    reasoning.createMoonshotThinkingWrapper(
      streamFn,
      reasoning.resolveMoonshotThinkingType({ configuredThinking: extraParams?.thinking, thinkingLevel }),
      readStringValue(valueAt(extraParams, ["thinking", "keep"])),
    ),
  "minimax-fast-mode": ({ streamFn, extraParams }) =>
    service.createMinimaxFastModeWrapper(streamFn, service.resolveOpenAIFastMode(extraParams)),
  "openai-responses-defaults": ({ streamFn, extraParams }) => {
    const isFast = service.resolveOpenAIFastMode(extraParams);
    const tier = service.resolveOpenAIServiceTier(extraParams) ?? (isFast ? "priority" : undefined);
    const verbosity = service.resolveOpenAITextVerbosity(extraParams);
    return composeProviderStreamWrappers(
      service.createOpenAIAttributionHeadersWrapper(streamFn),
      tier !== undefined && ((inner) => service.createOpenAIServiceTierWrapper(inner, tier)),
      verbosity !== undefined && ((inner) => service.createOpenAITextVerbosityWrapper(inner, verbosity)),
    );
  },
  "tool-stream-default-on": ({ streamFn, extraParams }) =>
    service.createToolStreamWrapper(streamFn, extraParams?.tool_stream !== false),
} satisfies Record<string, Wrap>;

export type ProviderStreamFamily = keyof typeof FAMILIES;

/** The `wrapStreamFn` that a family of servers needs, to spread into a provider. */
export function buildProviderStreamFamilyHooks(family: ProviderStreamFamily): Pick<ProviderPlugin, "wrapStreamFn"> {
  if (Object.hasOwn(FAMILIES, family)) return { wrapStreamFn: FAMILIES[family] };
  throw new Problem("PLUGIN_INVALID", `There is no stream family "${family}"`, {
    fix: `Use one of: ${Object.keys(FAMILIES).join(", ")}.`,
  });
}

export const GOOGLE_THINKING_STREAM_HOOKS = buildProviderStreamFamilyHooks("google-thinking");
export const KILOCODE_THINKING_STREAM_HOOKS = buildProviderStreamFamilyHooks("kilocode-thinking");
export const MINIMAX_FAST_MODE_STREAM_HOOKS = buildProviderStreamFamilyHooks("minimax-fast-mode");
export const MOONSHOT_THINKING_STREAM_HOOKS = buildProviderStreamFamilyHooks("moonshot-thinking");
export const OPENAI_RESPONSES_STREAM_HOOKS = buildProviderStreamFamilyHooks("openai-responses-defaults");
export const OPENROUTER_THINKING_STREAM_HOOKS = buildProviderStreamFamilyHooks("openrouter-thinking");
export const TOOL_STREAM_DEFAULT_ON_HOOKS = buildProviderStreamFamilyHooks("tool-stream-default-on");
