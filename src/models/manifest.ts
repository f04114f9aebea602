import type { Paths } from "../config/paths.ts";
import { isProblem } from "../core/errors.ts";
import { isRecord, listOf, valueAt } from "../core/values.ts";
import type { PluginPackage } from "../plugins/package.ts";
import { profileOf, readProfiles } from "./credentials.ts";

/** One way to sign in, as a manifest announces it. */
export interface AuthChoice {
  id: string;
  label: string;
  hint?: string;
  pluginId: string;
  provider: string;
  method?: string;
  /** The option of `onboard` that takes its key. */
  flag?: string;
}

const textOr = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

export function envVarsOf({ manifest }: PluginPackage, providerId: string): string[] {
  const setup = listOf(valueAt(manifest, ["setup", "providers"])).find((one) => valueAt(one, ["id"]) === providerId);
  const lists = [valueAt(manifest, ["providerAuthEnvVars", providerId]), valueAt(setup, ["envVars"])];
  return lists.flat().filter((name) => typeof name === "string");
}

/** A provider that announces no choice of its own gets a plain one. */
export function authChoicesOf(plugin: PluginPackage): AuthChoice[] {
  const announced = listOf(plugin.manifest.providerAuthChoices)
    .filter(isRecord)
    .map((choice): AuthChoice => {
      const provider = textOr(choice.provider) ?? plugin.id;
      const flag = textOr(choice.cliFlag);
      return {
        id: textOr(choice.choiceId) ?? provider,
        label: textOr(choice.choiceLabel) ?? plugin.name,
        hint: textOr(choice.choiceHint),
        pluginId: plugin.id,
        provider,
        method: textOr(choice.method),
        flag: flag && /^--[a-z\d][a-z\d-]*$/.test(flag) ? flag : undefined,
      };
    });
  const others = plugin.providers.filter((id) => !announced.some(({ provider }) => provider === id));
  return [...announced, ...others.map((id) => ({ id, label: id, pluginId: plugin.id, provider: id }))];
}

export function hasStoredKey(paths: Paths, providerId: string): boolean {
  try {
    return profileOf(readProfiles(paths), providerId) !== undefined;
  } catch (error) {
    // A damaged store must not stop the gateway from starting. It is reported when a key is needed.
    if (isProblem(error)) return false;
    throw error;
  }
}
