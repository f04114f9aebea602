import type { Fields } from "../../core/values.ts";
import { wrapExternalContent } from "../text/visible.ts";
import {
  normalizeOptionalString,
  normalizeStringEntries,
  truncateUtf16Safe,
  uniqueStrings,
} from "../values/strings.ts";

export interface NormalizedLocation {
  latitude: number;
  longitude: number;
  /** In metres. */
  accuracy?: number;
  name?: string;
  address?: string;
  isLive?: boolean;
  source?: "pin" | "place" | "live";
  caption?: string;
}

const sourceOf = ({ source, isLive, name, address }: NormalizedLocation): string =>
  source ?? (isLive ? "live" : name || address ? "place" : "pin");

/** A shared location as the model reads it. */
export function formatLocationText(location: NormalizedLocation): string {
  const { latitude, longitude, accuracy, name = "", address = "", caption = "" } = location;
  const point = `${latitude.toFixed(6)}, ${longitude.toFixed(6)}${accuracy ? ` ±${Math.round(accuracy)} m` : ""}`;
  const kind = sourceOf(location) === "live" ? "Live location" : "Location";
  return `${kind}: ${normalizeStringEntries([name, address, point]).join("; ")}\n${caption}`.trim();
}

export const toLocationContext = (location: NormalizedLocation): Fields => ({
  LocationLat: location.latitude,
  LocationLon: location.longitude,
  LocationAccuracy: location.accuracy,
  LocationName: location.name,
  LocationAddress: location.address,
  LocationSource: sourceOf(location),
  LocationIsLive: location.isLive ?? location.source === "live",
});

/** The name and id of the group or person that a message came from. */
export function formatInboundFromLabel(
  chat: { isGroup: boolean; directLabel: string } & Partial<
    Record<"groupLabel" | "groupId" | "groupFallback" | "directId", string>
  >,
): string {
  const label = chat.isGroup ? chat.groupLabel?.trim() || chat.groupFallback || "Group" : chat.directLabel.trim();
  const id = (chat.isGroup ? chat.groupId : chat.directId)?.trim();
  return id && id !== label ? `${label} id:${id}` : label;
}

export function resolveConversationLabel(ctx: Fields): string | undefined {
  const names = ctx.ChatType === "direct" ? [ctx.SenderName] : [ctx.GroupChannel, ctx.GroupSubject, ctx.GroupSpace];
  return [ctx.ConversationLabel, ctx.ThreadLabel, ...names, ctx.From].map(normalizeOptionalString).find(Boolean);
}

/** A chat's topic and the like, which its members wrote, marked as such for the model. */
export function buildChannelMetadata(metadata: {
  source: string;
  label: string;
  entries: unknown[];
  maxChars?: number;
}): string | undefined {
  const { source, label, maxChars = 800 } = metadata;
  const lines = uniqueStrings(
    metadata.entries.flatMap((entry) => normalizeOptionalString(entry)?.replaceAll(/\s+/g, " ") ?? []),
  );
  return lines.length > 0
    ? wrapExternalContent(truncateUtf16Safe([`${label}:`, ...lines].join("\n"), maxChars), { source })
    : undefined;
}
