import type { Fields } from "../../core/values.ts";

export const PAIRING_APPROVED_MESSAGE = "You have been approved. Send a message to begin.";

/** A command as the user types it here. */
export const formatCliCommand = (command: string): string =>
  command.replace(/^(openclaw|clawdbot|moltbot)\b/, "pulseclaw");

/** The address of a page of OpenClaw's manual, which is where plugins that call this are documented. */
export const formatDocsLink = (page?: string, _label?: string): string =>
  new URL(page?.trim() ?? "", "https://docs.openclaw.ai").href;

/**
 * Words for a key of OpenClaw's own message catalogue, which we do not carry: `wizard.irc.serverPrompt` reads
 * `Server prompt`, followed by any values given.
 */
export function createSetupTranslator(): (key: string, values?: Fields) => string {
  return (key, values = {}) => {
    const words = key
      .slice(key.lastIndexOf(".") + 1)
      .replaceAll(/(?<=[a-z\d])(?=[A-Z])/g, " ")
      .toLowerCase();
    const details = Object.values(values).join(", ");
    return `${words.charAt(0).toUpperCase()}${words.slice(1)}${details && `: ${details}`}`;
  };
}

export function formatResolvedUnresolvedNote(names: { resolved: string[]; unresolved: string[] }): string | undefined {
  const line = (label: string, list: string[]): string[] => (list.length > 0 ? [`${label}: ${list.join(", ")}`] : []);
  return (
    [...line("Found", names.resolved), ...line("Not found, and kept as typed", names.unresolved)].join("\n") ||
    undefined
  );
}
