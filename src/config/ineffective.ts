import { valueAt } from "../core/values.ts";
import { formatPath, type KeyPath, startsWith } from "./key-path.ts";
import { isSlipFor } from "./misspellings.ts";
import type { Finding } from "./references.ts";
import type { Config, Declaration } from "./setting.ts";
import { findUndeclared } from "./validate.ts";

/** What to say of a key with this value, or `false` if it asks for what Pulseclaw does anyway. */
type Remark = (value: unknown) => string | false;

const NO_EFFECT = "has no effect in Pulseclaw.";
const ONE_KEY = "A provider uses its newest stored key, with no order or rotation.";
const FOR_PLUGINS = "has no effect in Pulseclaw, unless a plugin reads it.";

const says =
  (text: string): Remark =>
  () =>
    text;
const instead = (advice: string): Remark => says(`${NO_EFFECT} ${advice}`);
const fineAt =
  (...values: unknown[]): Remark =>
  (value) =>
    !values.includes(value) && NO_EFFECT;
const fine: Remark = () => false;
const unlessOff =
  (text: string = NO_EFFECT): Remark =>
  (value) =>
    value !== false && valueAt(value, ["enabled"]) !== false && valueAt(value, ["mode"]) !== "off" && text;
const failsSafe = (outcome: string): string => `asks for a restriction that Pulseclaw does not have, so ${outcome}.`;

/**
 * Keys of OpenClaw's that call for more or less than the usual warning. `agent` is `agents.defaults` or one agent's
 * entry. Each restriction is upheld where its subject is: see `tools/restrictions.ts` and `gateway/settings.ts`.
 */
const REMARKS: [keys: string, Remark][] = [
  ["agent.sandbox", unlessOff(failsSafe("the sessions that it covers run no commands and get few tools"))],
  ["tools.sandbox", fine],
  ["tools.exec.host", (host) => host !== "gateway" && host !== "auto" && failsSafe("no commands run")],
  ["tools.toolsBySender", says(failsSafe("the limits of each entry hold for every sender but the owners"))],
  ["tools.message.{actions,crossContext}", says(failsSafe("the message tool is off if it forbids anything"))],
  ["tools.media.*.scope", says(failsSafe("that kind of attachment is not sent to a model in any chat"))],
  ["gateway.tls", unlessOff(failsSafe("the gateway listens on loopback alone. Put a proxy with TLS before it"))],
  ["security.installPolicy", unlessOff(failsSafe("no plugin can be installed or updated"))],

  ["commands.ownerAllowFrom", instead("Owners are listed in approvals.approvers.")],
  ["agent.heartbeat.agentId", instead("Give that agent a heartbeat of its own.")],
  ["agent.models.*.params.*", says(FOR_PLUGINS)],
  ["agent.params.*", says(FOR_PLUGINS)],
  ["agent.{humanDelay,envelopeTimestamp,groupChat}", says("is read only by some channel plugins.")],
  ["agent.identity.{emoji,avatar,theme}", says(FOR_PLUGINS)],
  ["diagnostics", says(FOR_PLUGINS)],
  ["memory.citations", says(FOR_PLUGINS)],
  ["session.threadBindings", says(FOR_PLUGINS)],
  ["plugins.entries.*.*", says(NO_EFFECT)],
  ["channels.defaults.groupPolicy", fine],
  ["channels.{defaults,modelByChannel}.*", says(NO_EFFECT)],
  ["tts.{mode,summaryModel,modelOverrides,prefsPath,persona,personas}", says(NO_EFFECT)],

  ["gateway.mode", fineAt("local")],
  ["gateway.{tailscale,terminal}", unlessOff()],
  ["{browser,cron,acp}", unlessOff()],
  ["tools.{elevated,agentToAgent,loopDetection,codeMode,toolSearch}", unlessOff()],
  ["tools.fs.workspaceOnly", fineAt(true)],
  ["commands.{native,nativeSkills}", fineAt("auto", true)],
  ["commands.{bash,config,debug,mcp,restart}", fineAt(false)],
  ["commands.ownerDisplay", fineAt("raw")],
  ["commands.useAccessGroups", fineAt(true)],
  ["hooks.enabled", fineAt(false)],
  ["session.scope", fineAt("per-sender")],
  ["bindings.*.type", fineAt("route")],
  ["bindings.*.comment", fine],
  ["agent.skipBootstrap", fineAt(true)],
  ["auth", (auth) => Object.keys(auth ?? {}).some((key) => key !== "profiles") && `${NO_EFFECT} ${ONE_KEY}`],
];

/** Real keys of OpenClaw's that are a letter away from one of ours. */
const NO_SLIPS = ["mode", "agent", "node"];

/** Declared settings with values that are taken, and not followed. */
const UNFOLLOWED: [path: string[], values: string[], text: string][] = [
  [["gateway", "bind"], ["tailnet"], 'cannot be "tailnet" in Pulseclaw, so the gateway listens on loopback.'],
  [["gateway", "auth", "mode"], ["none", "trusted-proxy"], "is not followed: Pulseclaw always asks for its token."],
];

/** An agent's own `tools` and `tts` are like the shared ones, and `messages.tts` is the older place of `tts`. */
function generalized(path: KeyPath): KeyPath {
  const depth = path[1] === "defaults" ? 2 : 3;
  if (path[0] === "agents" && path.length > depth)
    return path[depth] === "tools" ? path.slice(depth) : ["agent", ...path.slice(depth)];
  return startsWith(path, ["messages", "tts"]) ? path.slice(1) : path;
}

function remarkOn(path: KeyPath): Remark | undefined {
  const keys = generalized(path);
  const fits = (step: string, at: number): boolean => step === "*" || step.split(/[{,}]/).includes(String(keys[at]));
  return REMARKS.find(([pattern]) => pattern.split(".").length === keys.length && pattern.split(".").every(fits))?.[1];
}

/** Every key that would otherwise be ignored in silence. What belongs to a plugin is only checked for slips. */
export function findIneffective(config: Config, declarations: readonly Declaration[]): Finding[] {
  const undeclared = findUndeclared(config, declarations).flatMap(({ path, value, unset, isPassedOn }) => {
    const key = String(path.at(-1));
    const meant = NO_SLIPS.includes(key) ? undefined : unset.find((known) => isSlipFor(key, known));
    const text = meant
      ? `is not a setting. Did you mean ${formatPath(path.with(-1, meant))}?`
      : (remarkOn(path)?.(value) ?? (!isPassedOn && NO_EFFECT));
    return text ? [{ path, text }] : [];
  });
  const unfollowed = UNFOLLOWED.filter(([path, values]) => values.includes(valueAt(config, path) as string));
  return [...undeclared, ...unfollowed.map(([path, , text]) => ({ path, text }))];
}
