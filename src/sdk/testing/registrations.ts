import { entriesOf, type Kind } from "../../core/registry.ts";
import type { Scope } from "../../core/scope.ts";
import { type Fields, listOf } from "../../core/values.ts";

/** For each list, the kinds that fill it and the field that names an item. The providers are as in a manifest. */
const LISTS = {
  tools: [["tool"], "names"],
  hooks: [["hook"], "label"],
  commands: [["command"], "name"],
  cliCommands: [["cli"], "names"],
  services: [["service"], "id"],
  gatewayMethods: [["method"], "name"],
  httpRoutes: [["route"], "path"],
  channels: [["channel"], "id"],
  providers: [["modelProvider"], "id"],
  speechProviders: [["speech"], "id"],
  mediaUnderstandingProviders: [["imageUnderstanding", "audioUnderstanding", "videoUnderstanding"], "id"],
  imageGenerationProviders: [["imageGeneration"], "id"],
  webSearchProviders: [["webSearch"], "id"],
  embeddingProviders: [["embeddings"], "id"],
  contextEngines: [["contextEngine"], "id"],
} satisfies Record<string, [Kind[], string]>;

/** The names of what a plugin registered, in order. A list that would be empty is left out. */
export type Registrations = { [List in keyof typeof LISTS]?: string[] };

export function registrationsIn(scopes: Scope[]): Registrations {
  const lists = Object.entries(LISTS).map(([list, [kinds, field]]) => {
    const entries = scopes.flatMap((scope) => kinds.flatMap((kind) => entriesOf(scope, kind)));
    return [list, [...new Set(entries.flatMap(({ item }) => listOf((item as unknown as Fields)[field])))]] as const;
  });
  return Object.fromEntries(lists.filter(([, names]) => names.length > 0));
}
