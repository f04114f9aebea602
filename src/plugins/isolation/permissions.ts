import { Problem } from "../../core/errors.ts";

export const PERMISSIONS = ["network", "file-read", "file-write", "exec"] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** `action` reads like `read /etc/hosts`. */
export function denial(pluginId: string, permission: Permission, action: string): Problem {
  return new Problem("REFUSED", `Plugin "${pluginId}" may not ${action} without the "${permission}" permission`, {
    fix: `To grant it, list it in plugins.entries.${pluginId}.permissions.`,
  });
}
