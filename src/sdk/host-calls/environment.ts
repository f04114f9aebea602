import { isSecretName } from "../../config/secrets.ts";
import { currentLink } from "../../dialects/link.ts";
import { execSettingsOf, searchPathOf } from "../../exec/settings.ts";
import { gatewaySettings } from "../../gateway/settings.ts";

/**
 * The variables for a program that runs on an agent's behalf, with `tools.exec.pathPrepend` on its `PATH`. Of the
 * secrets it gets those in `tools.exec.passEnv`, or with `withSecrets` all, but never one that makes it the operator.
 */
export function commandEnvironment(agentId: string, { withSecrets = false } = {}): NodeJS.ProcessEnv {
  const config = currentLink().config();
  const { token, password } = gatewaySettings(config).auth;
  const { passEnv } = execSettingsOf(config, agentId);
  const passed = Object.entries(process.env).filter(([name, value]) => {
    if (value && (value === token || value === password)) return false;
    return !isSecretName(name) || (!/^(OPENCLAW|CLAWD)_/.test(name) && (withSecrets || passEnv.includes(name)));
  });
  return { ...Object.fromEntries(passed), PATH: searchPathOf(config, agentId) };
}
