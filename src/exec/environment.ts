import { isSecretName } from "../config/secret-names.ts";
import type { Config } from "../config/setting.ts";
import { gatewaySettings } from "../gateway/settings.ts";
import { execSettingsOf, searchPathOf } from "./settings.ts";

/**
 * The gateway's variables as a program gets them. Secrets stay behind, apart from those in `tools.exec.passEnv` and
 * those that it `needs`. One that would make it the operator always does, under any name.
 */
export function inheritedEnvironment(
  config: Config,
  agentId: string,
  needs: (name: string) => boolean,
): NodeJS.ProcessEnv {
  const { token, password } = gatewaySettings(config).auth;
  const { passEnv } = execSettingsOf(config, agentId);
  const passed = Object.entries(process.env).filter(([name, value]) => {
    if (value && (value === token || value === password)) return false;
    return !isSecretName(name) || (!/^(OPENCLAW|CLAWD)_/.test(name) && (needs(name) || passEnv.includes(name)));
  });
  return { ...Object.fromEntries(passed), PATH: searchPathOf(config, agentId) };
}
