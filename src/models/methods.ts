import * as v from "valibot";
import { parseInput } from "../core/input.ts";
import type { Awaitable, Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { pluginsOf } from "../plugins/manager.ts";
import type { METHOD_NAMES } from "./feature.ts";
import { findKey } from "./keys.ts";
import { setDefaultModel, unattended } from "./select.ts";
import { findAuthChoice, listAuthChoices, signIn, signOut } from "./sign-in.ts";
import { listModels, modelStatus } from "./status.ts";

const read = <Entries extends v.ObjectEntries>(entries: Entries, params: Fields) =>
  parseInput(v.object(entries), params, "The request");

export const METHODS: Record<(typeof METHOD_NAMES)[number], (host: Host, params: Fields) => Awaitable<unknown>> = {
  "models.list": async (host) => ({ models: await listModels(host) }),
  "models.status": modelStatus,
  "models.providers": (host) => ({
    choices: listAuthChoices(host.paths, host.config.current).map((choice) => ({
      ...choice,
      keySource: findKey(host, choice.provider)?.source,
    })),
  }),
  "models.set": async (host, params) => ({
    model: await setDefaultModel(host, read({ model: v.string() }, params).model),
  }),
  "models.auth.set"(host, params) {
    const { provider, apiKey } = read({ provider: v.string(), apiKey: v.optional(v.string()) }, params);
    const choice = findAuthChoice(listAuthChoices(host.paths, host.config.current), provider);
    return signIn(host, choice, unattended(host.scope.log.info), apiKey);
  },
  async "models.auth.remove"(host, params) {
    const removed = await signOut(host.paths, read({ provider: v.string() }, params).provider);
    await pluginsOf(host).sync();
    return { removed };
  },
  /** For a process that has stored a key: the vendor that it is for may not be loaded yet. */
  async "models.reload"(host) {
    host.config.refresh();
    await pluginsOf(host).sync();
    return {};
  },
};
