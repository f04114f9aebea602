import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";
import { download, MAX_MEDIA_BYTES } from "../../media/download.ts";
import { extensionOfMime } from "../../media/mime.ts";
import { asFiniteNumberInRange } from "../values/numbers.ts";

function measure(text = "", separator: string): { ratio: number; area: number } | undefined {
  const [width = 0, height = 0, ...more] = text.toLowerCase().split(separator).map(Number);
  return width > 0 && height > 0 && more.length === 0 ? { ratio: width / height, area: width * height } : undefined;
}

/** Of the sizes on offer, such as `1024x768`, the nearest in shape and then in area. Given only a shape, the smallest. */
export function resolveClosestSize(wish: {
  requestedSize?: string;
  requestedAspectRatio?: string;
  supportedSizes?: readonly string[];
}): string | undefined {
  const { requestedSize, supportedSizes = [] } = wish;
  if (supportedSizes.length === 0 || supportedSizes.includes(requestedSize ?? "")) return requestedSize;
  const size = measure(requestedSize, "x");
  const ratio = (size ?? measure(wish.requestedAspectRatio, ":"))?.ratio;
  if (!ratio) return undefined;
  const gap = (a: number, b: number): number => Math.abs(Math.log(a / b));
  const offers = supportedSizes.flatMap((name) => {
    const offer = measure(name, "x");
    return offer ? { name, inShape: gap(offer.ratio, ratio), inArea: gap(offer.area, size?.area ?? 1) } : [];
  });
  return offers.sort((a, b) => a.inShape - b.inShape || a.inArea - b.inArea || (a.name < b.name ? -1 : 1))[0]?.name;
}

export function resolveGeneratedMediaMaxBytes(cfg?: Config): number {
  const megabytes = asFiniteNumberInRange(valueAt(cfg, ["agents", "defaults", "mediaMaxMb"]), { min: 0 });
  return megabytes ? Math.floor(megabytes * 1024 * 1024) : MAX_MEDIA_BYTES;
}

/** The address is the vendor's word, so it may not be a private one. */
export async function downloadGeneratedVideoAsset(video: {
  url: string;
  index?: number;
  maxBytes?: number;
  timeoutMs?: number;
  defaultTimeoutMs?: number;
  metadata?: object;
}): Promise<{ buffer: Buffer; mimeType: string; fileName: string; metadata?: object }> {
  const { url, index = 0, maxBytes, timeoutMs = video.defaultTimeoutMs, metadata } = video;
  const { buffer, contentType: mimeType } = await download(url, { maxBytes, timeoutMs });
  return { buffer, mimeType, fileName: `video-${index + 1}${extensionOfMime(mimeType) ?? ".mp4"}`, metadata };
}
