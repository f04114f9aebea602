import { Problem } from "../../../core/errors.ts";
import { KeyedQueue } from "../../../core/keyed-queue.ts";
import { valueAt } from "../../../core/values.ts";
import type { ModelProvider } from "../../../models/provider.ts";
import { samplingFields } from "../../../models/sampling.ts";
import type { ModelEntry } from "../../../models/settings.ts";
import type { CliBackendPlugin } from "../../../sdk/providers/cli-backend.ts";
import type { PluginLink } from "../../link.ts";
import { contextFor, warnOfUnknownHooks } from "./context.ts";

const HOOKS = ["normalizeConfig", "transformSystemPrompt", "resolveExecutionArgs", "prepareExecution"];
const UNMET_WISHES = ["bundleMcp", "textTransforms", "manualCompaction", "config.liveSession"];

/** A local program as a provider. Any model id is passed on to it, and its aliases are the ones listed. */
export function adaptCliBackend(link: PluginLink, id: string, backend: CliBackendPlugin): ModelProvider {
  if (typeof backend.config?.command !== "string") {
    throw new Problem("PLUGIN_INVALID", `The CLI backend "${id}" names no program`, {
      fix: "Give it a config.command.",
    });
  }
  warnOfUnknownHooks(link, `CLI backend "${id}"`, backend, HOOKS);
  for (const wish of UNMET_WISHES.filter((dotted) => valueAt(backend, dotted.split(".")))) {
    link.warn(`CLI backend "${id}" sets ${wish}, which Pulseclaw does not offer. It runs without it.`);
  }
  const input = backend.config.imageArg ? ["text", "image"] : ["text"];
  const modelCalled = (modelId: string): ModelEntry => ({
    id: modelId,
    api: "cli",
    input,
    reasoning: Boolean(backend.resolveExecutionArgs),
  });
  const models = Object.keys(backend.config.modelAliases ?? {}).map(modelCalled);
  const queue = new KeyedQueue();
  return {
    id,
    label: id,
    aliases: [],
    envVars: [],
    signIns: [],
    catalog: { order: "simple", list: async () => ({ [id]: { models } }) },
    findModel: async (modelId) => (/^\w[\w.:/@[\]-]*$/.test(modelId) ? modelCalled(modelId) : undefined),
    async send(request) {
      // A program takes none, so this only refuses.
      samplingFields(request, {});
      const { askProgram } = await import("./cli-run.ts");
      const ask = () => askProgram(backend, contextFor(link, id, request.agentId), request);
      return backend.config.serialize === false ? ask() : queue.enqueue(id, ask);
    },
  };
}
