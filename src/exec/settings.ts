import path from "node:path";
import * as v from "valibot";
import { findAgent } from "../agent/agents.ts";
import { resolveUserPath } from "../config/paths.ts";
import { type Config, type Declaration, positiveInteger } from "../config/setting.ts";
import { type Fields, valueAt } from "../core/values.ts";
import { splitCommands } from "./shell-words.ts";

const programOf = (entry: string): string => splitCommands(entry)?.[0]?.[0] ?? "";

const allowlistEntry = v.pipe(
  v.string(),
  v.check((entry) => splitCommands(entry)?.length === 1, "must be one program, with or without its first arguments"),
  v.check(
    (entry) => /^(~?\/|[^/]*$)/.test(programOf(entry)),
    'must name its program alone, or by a path from "/" or "~"',
  ),
);

export const LONGEST_RUN_SECONDS = 86_400;

const seconds = v.optional(v.pipe(positiveInteger, v.maxValue(LONGEST_RUN_SECONDS)));

const schema = v.optional(
  v.object({
    mode: v.optional(v.picklist(["deny", "allowlist", "ask", "auto", "full"])),
    security: v.optional(v.picklist(["deny", "allowlist", "full"])),
    ask: v.optional(v.picklist(["off", "on-miss", "always"])),
    allowlist: v.optional(v.array(allowlistEntry)),
    guestAllowlist: v.optional(v.array(allowlistEntry)),
    pathPrepend: v.optional(v.array(v.string())),
    passEnv: v.optional(v.array(v.string())),
    timeoutSeconds: seconds,
    timeoutSec: seconds,
  }),
);

const KEYS = ["tools", "exec"];

export const execSetting: Declaration = {
  paths: [KEYS, ["agents", "list", "*", ...KEYS], ["agents", "entries", "*", ...KEYS]],
  schema,
};

export interface ExecSettings {
  security: "deny" | "allowlist" | "full";
  ask: "off" | "on-miss" | "always";
  allowlist: string[];
  guestAllowlist: string[];
  pathPrepend: string[];
  passEnv: string[];
  timeoutSeconds: number;
}

/** Each `mode` is short for a pair of the older keys. */
const MODES = {
  deny: { security: "deny", ask: "off" },
  allowlist: { security: "allowlist", ask: "off" },
  ask: { security: "allowlist", ask: "on-miss" },
  auto: { security: "allowlist", ask: "on-miss" },
  full: { security: "full", ask: "off" },
} as const;

const DEFAULTS: ExecSettings = {
  ...MODES.ask,
  allowlist: [],
  guestAllowlist: [],
  pathPrepend: [],
  passEnv: [],
  timeoutSeconds: 1800,
};

function layerIn(fields: Fields | undefined): Partial<ExecSettings> {
  const { mode, timeoutSec, ...rest } = v.parse(schema, valueAt(fields, KEYS)) ?? {};
  return { ...(timeoutSec && { timeoutSeconds: timeoutSec }), ...rest, ...(mode && MODES[mode]) };
}

/** `tools.exec`, with the agent's own keys laid over it. */
export function execSettingsOf(config: Config, agentId: string): ExecSettings {
  return { ...DEFAULTS, ...layerIn(config), ...layerIn(findAgent(config, agentId)?.fields) };
}

/** The `PATH` that an agent's commands get. */
export function searchPathOf(config: Config, agentId: string): string {
  const first = execSettingsOf(config, agentId).pathPrepend.map((dir) => resolveUserPath(dir));
  return [...first, process.env.PATH].filter(Boolean).join(path.delimiter);
}

/** The files and folders from which an agent's listed commands may come. */
export function listedPlacesOf(config: Config, agentId: string): string[] {
  const { allowlist, guestAllowlist } = execSettingsOf(config, agentId);
  return [...allowlist, ...guestAllowlist].map(programOf).flatMap((program) => {
    if (program.includes("/")) return [resolveUserPath(program.replace(/\*$/, ""))];
    return searchPathOf(config, agentId)
      .split(path.delimiter)
      .map((dir) => path.resolve(dir, program));
  });
}
