import type { Command } from "commander";
import type { Logger } from "../../../core/log.ts";
import { type Fields, lazy, valueAt } from "../../../core/values.ts";
import { requireEntry } from "../../../host/dist.ts";
import { OPENCLAW_VERSION } from "../../../host/versions.ts";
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
import { registerMemoryCli } from "../runtime/memory-cli.ts";
import { llmRuntime, modelAuthRuntime } from "../runtime/models.ts";
import { stateRuntime } from "../runtime/state.ts";
import { subagentRuntime } from "../runtime/subagent.ts";
import { systemRuntime } from "../runtime/system.ts";

/** The two subjects that bring much code with them are entries of their own. */
const load = <Part>(name: string): Part => requireEntry<Part>(`parts/${name}`);

const SUBJECTS = {
  version: () => OPENCLAW_VERSION,
  agent: agentRuntime,
  subagent: subagentRuntime,
  config: configRuntime,
  state: stateRuntime,
  system: systemRuntime,
  events: eventsRuntime,
  logging: loggingRuntime,
  tools: (link: PluginLink) => ({
    invoke: (name: string, params?: Fields) => link.host.tools.invoke(name, params),
    registerMemoryCli: (program: Command) => registerMemoryCli(link, program),
  }),
  llm: llmRuntime,
  modelAuth: modelAuthRuntime,
  tts: speechRuntime,
  stt: (link: PluginLink) => ({ transcribeAudioFile: understandingRuntime(link).transcribeAudioFile }),
  mediaUnderstanding: understandingRuntime,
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

function loggingRuntime(
  link: PluginLink,
): Logger & { shouldLogVerbose(): boolean; getChildLogger(bindings?: Fields): Logger } {
  return {
    ...link.log,
    shouldLogVerbose: () => ["debug", "trace"].includes(String(valueAt(link.config(), ["logging", "level"]))),
    getChildLogger: () => link.log,
  };
}
