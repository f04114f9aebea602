import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";

export interface CommandAuthorizers {
  useAccessGroups: boolean;
  authorizers: { configured: boolean; allowed: boolean }[];
  modeWhenAccessGroupsOff?: "allow" | "deny" | "configured";
}

/** Goes by the shape of the text, since the commands themselves may be in another process. */
export function hasControlCommand(text?: string): boolean {
  return /^\/[a-z][\w-]*(?:[\s@:]|$)/i.test(text?.trim() ?? "");
}

export { hasControlCommand as isControlCommandMessage, hasControlCommand as shouldComputeCommandAuthorized };

export function shouldHandleTextCommands({ cfg, commandSource }: { cfg: Config; commandSource?: string }): boolean {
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
