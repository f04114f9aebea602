import type { Grant } from "../../../core/caller.ts";
import { type Fields, listOf } from "../../../core/values.ts";
import type { Host } from "../../../host/host.ts";
import type { OfferedTool } from "../../../tools/catalog.ts";
import { pluginsOf } from "../../manager.ts";
import { denial, PERMISSIONS, type Permission } from "../permissions.ts";

/** What it takes to get at the files and links that a tool is given. */
export function reachOfSources(...sources: unknown[]): Permission[] {
  return sources
    .flatMap((source) => listOf(source).map(String))
    .filter((source) => !/^data:[^,]*;base64,/i.test(source))
    .map((source) => (/^https?:\/\//i.test(source) ? "network" : "file-read"));
}

/** A tool that is not listed needs every permission, so a new one starts out closed. */
const REACH_OF_CORE_TOOLS = new Map<string, (params: Fields) => Permission[]>([
  ["read", () => ["file-read"]],
  ["skill", () => ["file-read"]],
  ["write", () => ["file-write"]],
  ["edit", () => ["file-read", "file-write"]],
  ["web_fetch", () => ["network"]],
  ["web_search", () => ["network"]],
  ["message", ({ media }) => ["network", ...reachOfSources(media)]],
  ["tts", () => []],
  ["image", ({ image, images }) => reachOfSources(image, images)],
  ["image_generate", ({ image, images }) => reachOfSources(image, images)],
]);

export const reachOfCoreTool = (name: string, params: Fields): readonly Permission[] =>
  REACH_OF_CORE_TOOLS.get(name)?.(params) ?? PERMISSIONS;

/** Throws unless a restricted plugin may itself do all that the call can. Another plugin's tool can do all that its plugin may. */
export function vetTool(
  host: Host,
  { pluginId, permissions }: Grant,
  { name, scope }: OfferedTool,
  params: Fields,
): void {
  const reach = scope.isCore
    ? reachOfCoreTool(name, params)
    : pluginsOf(host).find(scope.id).plan.confinement?.permissions;
  const lacking = PERMISSIONS.find(
    (each) => (reach ?? PERMISSIONS).some((needed) => needed === each) && !permissions.includes(each),
  );
  if (lacking) throw denial(pluginId, lacking, `call the tool "${name}"`);
}
