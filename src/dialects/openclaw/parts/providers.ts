import { Problem } from "../../../core/errors.ts";
import type { CliBackendPlugin } from "../../../sdk/providers/cli-backend.ts";
import type { ProviderPlugin } from "../../../sdk/providers/types.ts";
import type { PluginLink } from "../../link.ts";
import { adaptProvider } from "../providers/adapt.ts";
import { adaptCliBackend } from "../providers/cli-backend.ts";

export interface ProviderRegistrars {
  registerProvider(provider: ProviderPlugin): void;
  registerCliBackend(backend: CliBackendPlugin): void;
}

export function registrars(link: PluginLink): ProviderRegistrars {
  const idOf = (method: string, given: { id?: unknown } | undefined): string => {
    const id = typeof given?.id === "string" ? given.id.trim().toLowerCase() : "";
    if (/^[^\s/]+$/.test(id)) return id;
    throw new Problem("PLUGIN_INVALID", `Plugin "${link.plugin.id}" called ${method} without a usable id`, {
      fix: 'Give it an id with no spaces or slashes, such as "acme".',
    });
  };
  return {
    registerProvider(provider) {
      link.add("modelProvider", adaptProvider(link, idOf("registerProvider", provider), provider));
    },
    registerCliBackend(backend) {
      link.add("modelProvider", adaptCliBackend(link, idOf("registerCliBackend", backend), backend));
    },
  };
}
