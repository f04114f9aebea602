import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";

export interface CommandAuthorizers {
  useAccessGroups: boolean;
  authorizers: { configured: boolean; allowed: boolean }[];
  modeWhenAccessGroupsOff?: "allow" | "deny" | "configured";
}

/** Goes by the shape of the text, since the commands themselves may be in another process. */
export function hasControlCommand(text?: string, _cfg?: Config): boolean {
  return /^\/[a-z][\w-]*(?:[\s@:]|$)/i.test(text?.trim() ?? "");
}

export { hasControlCommand as isControlCommandMessage, hasControlCommand as shouldComputeCommandAuthorized };

/** The command that a text begins with, such as `/new`. */
export const maybeResolveTextAlias = (text: string): string | null =>
  hasControlCommand(text) ? (/\/[\w-]+/.exec(text)?.[0].toLowerCase() ?? null) : null;

export const hasInlineCommandTokens = (text = ""): boolean => /(?<!\S)[/!][a-z]/i.test(text);

/** `/think: high`, and `/think@ourbot high`, as `/think high`. A command for another bot stays as it is. */
export function normalizeCommandBody(text: string, options?: { botUsername?: string }): string {
  const [, name, bot, rest = ""] = /^(\/[\w-]+)(?:@([^\s:]+))?(?:(?:\s*:|\s)(.*))?$/s.exec(text.trim()) ?? [];
  const isOurs = !bot || bot.toLowerCase() === options?.botUsername?.trim().toLowerCase();
  return name && isOurs ? `${name.toLowerCase()} ${rest.trim()}`.trimEnd() : text.trim();
}

export function shouldHandleTextCommands({
  cfg,
  commandSource,
}: {
  cfg: Config;
  surface?: string;
  commandSource?: string;
}): boolean {
  return commandSource === "native" || valueAt(cfg, ["commands", "text"]) !== false;
}

export function resolveCommandAuthorizedFromAuthorizers(params: CommandAuthorizers): boolean {
  const { useAccessGroups, modeWhenAccessGroupsOff: mode = "allow" } = params;
  const configured = params.authorizers.filter((authorizer) => authorizer.configured);
  if (!useAccessGroups && (mode !== "configured" || configured.length === 0)) return mode !== "deny";
  return configured.some((authorizer) => authorizer.allowed);
}

export function resolveControlCommandGate(
  params: CommandAuthorizers & { allowTextCommands: boolean; hasControlCommand: boolean },
): { commandAuthorized: boolean; shouldBlock: boolean } {
  const commandAuthorized = resolveCommandAuthorizedFromAuthorizers(params);
  return { commandAuthorized, shouldBlock: params.allowTextCommands && params.hasControlCommand && !commandAuthorized };
}

/** The same gate for a chat that has two lists, such as the account's and the room's. */
export function resolveDualTextControlCommandGate(
  params: Omit<CommandAuthorizers, "authorizers"> &
    Record<`${"primary" | "secondary"}${"Configured" | "Allowed"}` | "hasControlCommand", boolean>,
): { commandAuthorized: boolean; shouldBlock: boolean } {
  const authorizers = (["primary", "secondary"] as const).map((list) => ({
    configured: params[`${list}Configured`],
    allowed: params[`${list}Allowed`],
  }));
  return resolveControlCommandGate({ ...params, authorizers, allowTextCommands: true });
}
