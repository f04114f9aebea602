import * as v from "valibot";
import { type Declaration, flag, optionalText, section, setting, textList } from "../config/setting.ts";
import { PERMISSIONS } from "./isolation/permissions.ts";

const maybe = v.optional(v.boolean());

/** A plugin's own `config` is checked later, against its manifest, so that a fault there stops that plugin alone. */
const instance = { enabled: maybe, config: v.optional(v.unknown()) };

const entry = v.looseObject({
  ...instance,
  instances: v.optional(v.record(v.string(), v.object(instance))),
  permissions: v.optional(v.array(v.picklist(PERMISSIONS))),
  isolation: v.optional(v.picklist(["process"])),
  env: v.optional(v.array(v.string())),
  hooks: v.optional(v.object({ allowPromptInjection: maybe, allowConversationAccess: maybe })),
});

export type PluginEntry = v.InferOutput<typeof entry>;

export const pluginSettings = setting(
  "plugins",
  section({
    enabled: flag(true),
    allow: textList,
    deny: textList,
    load: section({ paths: textList }),
    slots: section({ memory: v.optional(v.string(), "memory-core"), contextEngine: optionalText }),
    entries: v.optional(v.record(v.string(), entry), {}),
  }),
);

const hookPacks = setting(
  "hooks.internal",
  section({ enabled: maybe, entries: v.optional(v.record(v.string(), v.looseObject({ enabled: maybe }))) }),
);

export const PLUGIN_SETTINGS: Declaration[] = [hookPacks, pluginSettings];
