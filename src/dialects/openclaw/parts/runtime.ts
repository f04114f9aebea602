import type { Logger } from "../../../core/log.ts";
import { type Fields, lazy, valueAt } from "../../../core/values.ts";
import { requireEntry } from "../../../host/dist.ts";
import { OPENCLAW_VERSION } from "../../../host/versions.ts";
import type { ExtractionCall } from "../../../sdk/capabilities/vision.ts";
import type { PluginLink } from "../../link.ts";
import { agentRuntime } from "../runtime/agent.ts";
import {
  imageGenerationRuntime,
  speechRuntime,
  understandingRuntime,
  webSearchRuntime,
} from "../runtime/capabilities.ts";
import { configRuntime } from "../runtime/config.ts";
import { eventsRuntime } from "../runtime/events.ts";
import { llmRuntime, modelAuthRuntime } from "../runtime/models.ts";
import { stateRuntime } from "../runtime/state.ts";
import { subagentRuntime } from "../runtime/subagent.ts";
import { systemRuntime } from "../runtime/system.ts";
import { toolsRuntime } from "../runtime/tools.ts";

/** What brings much code with it is an entry of its own. */
const load = <Part>(name: string): Part => requireEntry<Part>(`parts/${name}`);

const modelHelpers = () => load<typeof import("./runtime-models.ts")>("runtime-models");

const SUBJECTS = {
  version: () => OPENCLAW_VERSION,
  agent: agentRuntime,
  subagent: subagentRuntime,
  config: configRuntime,
  state: stateRuntime,
  system: systemRuntime,
  events: eventsRuntime,
  logging: loggingRuntime,
  tools: toolsRuntime,
  gateway: gatewayRuntime,
  modelConfig: () => {
    const { resolveAllowedModelRef, resolveDefaultModelForAgent } = modelHelpers();
    return { resolveAllowedModelRef, resolveDefaultModelForAgent };
  },
  llm: llmRuntime,
  modelAuth: (link: PluginLink) => {
    const { ensureAuthProfileStore, isProviderApiKeyConfigured, listProfilesForProvider } = modelHelpers();
    const { resolveAuthProfileOrder, resolveProviderIdForAuth } = modelHelpers();
    return {
      ...modelAuthRuntime(link),
      ...{ ensureAuthProfileStore, isProviderApiKeyConfigured, listProfilesForProvider },
      ...{ resolveAuthProfileOrder, resolveProviderIdForAuth },
    };
  },
  tts: speechRuntime,
  stt: (link: PluginLink) => ({ transcribeAudioFile: understandingRuntime(link).transcribeAudioFile }),
  mediaUnderstanding: (link: PluginLink) => ({
    ...understandingRuntime(link),
    extractStructuredWithModel: (call: ExtractionCall) => modelHelpers().extractStructured(link, call),
  }),
  imageGeneration: imageGenerationRuntime,
  webSearch: webSearchRuntime,
  embeddings: ({ host }: PluginLink) => ({ model: host.capabilities.embeddingModel, embed: host.capabilities.embed }),
  media: () => load<typeof import("./runtime-media.ts")>("runtime-media").mediaRuntime(),
  channel: (link: PluginLink) =>
    load<typeof import("./runtime-channel.ts")>("runtime-channel").createChannelRuntime(link),
};

export type PluginRuntime = { readonly [Name in keyof typeof SUBJECTS]: ReturnType<(typeof SUBJECTS)[Name]> };

/** `api.runtime`. Each subject is built when it is first read. */
export function createRuntime(link: PluginLink): PluginRuntime {
  const members = Object.entries(SUBJECTS).map(([name, build]) => [
    name,
    { get: lazy(() => build(link)), enumerable: true, configurable: true },
  ]);
  return Object.defineProperties({}, Object.fromEntries(members)) as PluginRuntime;
}

function gatewayRuntime({ host }: PluginLink): {
  isAvailable(): Promise<boolean>;
  request<Answer>(method: string, params?: Fields, options?: { timeoutMs?: number }): Promise<Answer>;
} {
  return {
    // A restricted plugin is refused.
    isAvailable: () => host.gateway.request("health").then(Boolean, () => false),
    request: async <Answer>(method: string, params?: Fields, options?: { timeoutMs?: number }) =>
      (await host.gateway.request(method, params, options?.timeoutMs)) as Answer,
  };
}

function loggingRuntime(
  link: PluginLink,
): Logger & { shouldLogVerbose(): boolean; getChildLogger(bindings?: Fields): Logger } {
  return {
    ...link.log,
    shouldLogVerbose: () => ["debug", "trace"].includes(String(valueAt(link.config(), ["logging", "level"]))),
    getChildLogger: () => link.log,
  };
}
