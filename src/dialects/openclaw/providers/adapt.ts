import { envVarsOf } from "../../../models/manifest.ts";
import type { ModelProvider } from "../../../models/provider.ts";
import type { ProviderPlugin } from "../../../sdk/providers/types.ts";
import type { PluginLink } from "../../link.ts";
import { contextFor, warnOfUnknownHooks } from "./context.ts";
import { KEY_HOOKS, keyHooks } from "./key-hooks.ts";
import { MODEL_HOOKS, modelHooks } from "./model-hooks.ts";
import { signInHooks } from "./sign-in.ts";

const REQUEST_HOOKS = [
  "prepareExtraParams",
  "normalizeToolSchemas",
  "createStreamFn",
  "wrapStreamFn",
  "matchesContextOverflowError",
] as const;

export function adaptProvider(link: PluginLink, id: string, provider: ProviderPlugin): ModelProvider {
  warnOfUnknownHooks(link, `Provider "${id}"`, provider, [
    ...MODEL_HOOKS,
    ...KEY_HOOKS,
    ...REQUEST_HOOKS,
    "onModelSelected",
  ]);
  const { label = id, aliases = [], envVars = [], auth = [] } = provider;
  const context = () => contextFor(link, id);
  const adapted: ModelProvider = {
    id,
    label,
    aliases: aliases.map((alias) => alias.toLowerCase()),
    envVars: [...new Set([...envVarsOf(link.plugin, id), ...envVars, ...auth.flatMap(({ envVar }) => envVar ?? [])])],
    defaultModel: auth.find(({ defaultModel }) => defaultModel)?.defaultModel,
    ...signInHooks(link, provider, context),
    ...modelHooks(provider, context),
    ...keyHooks(provider, context),
  };
  if (REQUEST_HOOKS.some((name) => provider[name])) {
    adapted.send = async (request) =>
      (await import("./stream.ts")).sendThrough(provider, contextFor(link, id, request.agentId), request);
  }
  return adapted;
}
