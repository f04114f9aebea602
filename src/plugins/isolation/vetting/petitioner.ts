import type { Grant } from "../../../core/caller.ts";
import { Problem } from "../../../core/errors.ts";
import { entriesOf } from "../../../core/registry.ts";
import type { Asker } from "../../../host/plugin-calls.ts";
import type { PluginPlan } from "../../plan.ts";
import { denial, type Permission } from "../permissions.ts";

/** A restricted plugin that is asking the gateway for something. */
export interface Petitioner extends Asker, Grant {
  plan: PluginPlan;
}

export const grantOf = ({ pluginId, permissions }: Petitioner): Grant => ({ pluginId, permissions });

/** `action` reads like `change gateway.port`. */
export function refusal({ pluginId }: Petitioner, action: string): Problem {
  return new Problem("REFUSED", `Plugin "${pluginId}" is restricted, and no permission lets it ${action}.`);
}

export function requirePermission({ pluginId, permissions }: Petitioner, permission: Permission, action: string): void {
  if (!permissions.includes(permission)) throw denial(pluginId, permission, action);
}

/** By asking a model of its own, it could have the gateway post anything to any address. */
export function vetModelUse(petitioner: Petitioner): void {
  if (entriesOf(petitioner.scope, "modelProvider").length === 0) return;
  requirePermission(petitioner, "network", "both provide models and ask them");
}
