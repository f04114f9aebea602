import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readText } from "../config/document.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { memoize, randomId } from "../core/values.ts";
import { gatewaySettings } from "./settings.ts";

const tokenFileOf = ({ stateDir }: Paths): string => path.join(stateDir, "credentials/gateway-token");

/** What callers must show: the secret in the config or the environment, or else one that is made and kept. */
export function gatewayToken(paths: Paths, config: Config): string {
  return givenToken(config) ?? generatedToken(paths);
}

const givenToken = memoize((config: Config): string | undefined => {
  const { mode, token, password } = gatewaySettings(config).auth;
  const tokens = [token, process.env.OPENCLAW_GATEWAY_TOKEN];
  const passwords = [password, process.env.OPENCLAW_GATEWAY_PASSWORD];
  const given = mode === "password" ? passwords : mode === "token" ? tokens : [...tokens, ...passwords];
  return given.find((secret) => secret?.trim())?.trim();
});

const generatedToken = memoize((paths: Paths): string => {
  const file = tokenFileOf(paths);
  const kept = readText(file)?.trim();
  if (kept) return kept;
  const token = (randomId() + randomId()).replaceAll("-", "");
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
});
