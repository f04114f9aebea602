import * as v from "valibot";
import { agentIdOfSessionKey } from "../agent/agents.ts";
import type { Capability } from "../capabilities/providers.ts";
import { CAPABILITIES } from "../capabilities/settings.ts";
import { optionalText, positiveInteger } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import { LOG_LEVELS } from "../core/log.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { readAddress } from "../gateway/address.ts";
import { method } from "../gateway/method.ts";
import { loadMedia, mediaRootsOf } from "../media/store.ts";
import { addOwnServer } from "../models/own-server.ts";
import { SLOTS } from "../plugins/install/entries.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { recordOf } from "../plugins/record.ts";
import { followActivity, followLog, unfollow } from "./follow.ts";
import { chooseHolder, chooseOwner, describeSlots } from "./owners.ts";
import { configForms, saveConfig } from "./plugin-config.ts";
import { recentSessions } from "./sessions.ts";
import { signInLink } from "./sign-in.ts";
import { summarize } from "./trace-summary.ts";
import { tracesOf } from "./traces.ts";

const text = v.string();
const limit = (usual: number) => v.optional(v.pipe(positiveInteger, v.maxValue(10_000)), usual);
const localFile = v.pipe(
  text,
  v.check((source) => !/^https?:/i.test(source), "must be a file on this machine"),
);

export const METHODS = {
  "dashboard.link": method({}, async (host) => ({ url: await signInLink(host, readAddress(host.paths)?.url ?? "") })),
  "dashboard.watch": method({}, (host, _params, call) => followActivity(host, call)),

  "logs.follow": method(
    { plugin: optionalText, level: v.optional(v.picklist(LOG_LEVELS)), limit: limit(200) },
    (host, { limit, ...filter }, call) => ({ entries: followLog(host, call, filter, limit) }),
  ),
  "logs.unfollow": method({}, (_host, _params, call) => unfollow(call, "logs")),

  "traces.list": method({}, (host) => ({ traces: [...tracesOf(host).byRun.values()].reverse().map(summarize) })),
  "traces.get": method({ runId: text }, (host, { runId }) => {
    const trace = tracesOf(host).byRun.get(runId);
    if (trace) return { ...summarize(trace), ...trace };
    throw new Problem("NOT_FOUND", "That trace is gone. The gateway keeps the latest ones, until it stops.");
  }),

  "plugins.config.get": method({ id: text }, (host, { id }) => ({ forms: configForms(host, id) })),
  "plugins.config.set": method(
    { id: text, key: text, revision: text, value: v.custom<Fields>(isRecord, "must be an object") },
    async (host, save) => {
      const isChanged = await saveConfig(host, save);
      const standing = pluginsOf(host).find(save.id);
      return { isChanged, forms: configForms(host, save.id), plugin: recordOf(standing), failure: standing.failure };
    },
  ),

  "capabilities.choose": method(
    { capability: v.picklist(Object.keys(CAPABILITIES) as Capability[]), provider: optionalText },
    (host, { capability, provider }) => chooseOwner(host, capability, provider),
  ),
  "slots.status": method({}, (host) => ({ slots: describeSlots(host) })),
  "slots.choose": method({ kind: v.picklist(Object.keys(SLOTS)), plugin: optionalText }, (host, { kind, plugin }) =>
    chooseHolder(host, kind, plugin),
  ),

  "models.server.add": method({ baseUrl: text, modelId: text, apiKey: optionalText }, addOwnServer),
  "sessions.recent": method({ limit: limit(50) }, async (host, { limit }) => ({
    sessions: await recentSessions(host, limit),
  })),

  "media.read": method({ source: localFile, sessionKey: text }, async ({ paths, config }, { source, sessionKey }) => {
    const roots = mediaRootsOf(paths, config.current, agentIdOfSessionKey(sessionKey));
    const { buffer, contentType, fileName } = await loadMedia(source, { roots });
    return { data: Buffer.from(buffer).toString("base64"), mimeType: contentType, fileName };
  }),
};
