import { isGivenOutright, mapLeaves, redactSecrets } from "../config/redact.ts";
import { Problem } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Section } from "../plugins/config-sections.ts";
import { secretTestFor } from "../plugins/declared-secrets.ts";
import { isStandIn, standIn } from "./stand-in.ts";

export interface Withheld {
  /** With a stand-in for each secret. */
  shown: unknown;
  /** Puts the secrets back in an edited copy of `shown`. */
  restore(edited: unknown): unknown;
}

/** Takes out what the plugin calls a secret, what is named like one, and what the log knows to be one. */
export function withhold(log: Log, written: unknown, section: Section): Withheld {
  const isDeclared = secretTestFor(section);
  const secrets = new Map<string, unknown>();
  const shown = mapLeaves(written, (leaf, path) => {
    const isKnown = typeof leaf === "string" && log.redactData(redactSecrets(leaf, ["", ...path])) !== leaf;
    if (!isGivenOutright(leaf) || !(isKnown || isDeclared(path))) return leaf;
    const name = standIn(secrets.size + 1);
    secrets.set(name, leaf);
    return name;
  });
  const restore = (edited: unknown): unknown =>
    mapLeaves(edited, (leaf, path) => {
      if (!isStandIn(leaf)) return leaf;
      if (secrets.has(leaf)) return secrets.get(leaf);
      throw new Problem("BAD_INPUT", `"${path.join(".")}" is ${leaf}, which stands for no secret. Enter its value.`);
    });
  return { shown, restore };
}
