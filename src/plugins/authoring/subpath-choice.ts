import { isDeprecatedPart } from "../loader/host-modules.ts";
import type { Exports } from "./sdk-index.ts";

/** Where OpenClaw's own docs send authors first. */
const PREFERRED = ["runtime-store", "plugin-entry", "account-id", "keyed-async-queue", "core"];
/** OpenClaw lacks these, or they are for tests. */
const UNSUITABLE = ["approvals", "host-calls", "object-sdk", "plugin-kit", "records", "testing"];
/** OpenClaw 2026.9 lacks these, so they are the last resort of a plugin that is to run there too. */
const RETIRED =
  /^(?:allowlist-resolution|channel-(?:accounts|runtime|streaming)|command-gating|diagnostics-otel|group-access|memory-(?:core|lancedb)|(?:outbound|setup-adapter|speech|text)-runtime|provider-(?:catalog|models)|webhook-path|zod)$/;
/** OpenClaw made one subpath for each of its own channels, and has since removed them. */
const FOR_ONE_CHANNEL =
  /^(?:bluebubbles|feishu|googlechat|imessage|irc|matrix|mattermost|msteams|nextcloud-talk|nostr|slack|telegram|tlon|twitch|zalo|zalouser)(?:-core)?$/;

/** The subpath from which to import what a deprecated one exports as `name`: a usual one, or else the narrowest. */
export function subpathFor(index: Map<string, Exports>, deprecated: string, name: string): string | undefined {
  const wanted = index.get(deprecated)?.get(name);
  const holders = [...index]
    .filter(([part, exports]) => (wanted ? exports.get(name) === wanted : exports.has(name)) && isSuitable(part))
    .sort(([, a], [, b]) => a.size - b.size)
    .map(([part]) => part);
  return PREFERRED.find((part) => holders.includes(part)) ?? holders.find((part) => !RETIRED.test(part)) ?? holders[0];
}

const isSuitable = (part: string): boolean =>
  !isDeprecatedPart(part) && !UNSUITABLE.includes(part) && !FOR_ONE_CHANNEL.test(part);
