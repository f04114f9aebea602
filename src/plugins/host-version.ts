import { Problem } from "../core/errors.ts";
import { OPENCLAW_VERSION } from "../host/versions.ts";
import type { PluginPackage } from "./package.ts";

/** Throws if the plugin asks for a later OpenClaw than the one that we stand in for. */
export function checkHostVersion({ minHostVersion }: PluginPackage): void {
  if (!minHostVersion || !isNewer(minHostVersion, OPENCLAW_VERSION)) return;
  const what = `It needs a gateway of version ${minHostVersion}, and this one stands in for ${OPENCLAW_VERSION}`;
  throw new Problem("UNSUPPORTED", what, { fix: "Upgrade Pulseclaw, or install an older release of the plugin." });
}

function isNewer(version: string, than: string): boolean {
  const numbersOf = (text: string): number[] => (/\d+(\.\d+)*/.exec(text)?.[0] ?? "0").split(".").map(Number);
  const others = numbersOf(than);
  const differences = numbersOf(version).map((number, at) => number - (others[at] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}
