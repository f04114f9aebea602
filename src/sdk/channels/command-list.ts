import type { Config } from "../../config/setting.ts";
import { memoize } from "../../core/values.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { chunkItems } from "../text/styled-chunks.ts";
import { clamp } from "../values/numbers.ts";
import { asBoolean } from "../values/records.ts";
import { maybeResolveTextAlias, normalizeCommandBody } from "./command-gate.ts";

const COMMANDS_A_PAGE = 8;

export interface NativeCommandSpec {
  name: string;
  description: string;
  acceptsArgs: boolean;
}

export interface ChatCommandDefinition extends Omit<NativeCommandSpec, "name"> {
  key: string;
  nativeName: string;
  textAliases: string[];
  scope: "both";
}

/** Plugins ask for the commands without waiting, and the gateway that has them may be another process. */
const knownTo = memoize((_link: PluginLink): { specs: NativeCommandSpec[] } => ({ specs: [] }));

export async function learnCommands(link: PluginLink): Promise<void> {
  knownTo(link).specs = await link.host.channels.listCommands();
}

/** The gateway's commands, with those of plugins and skills, as they were when the plugin last started an account. */
export const listNativeCommandSpecs = (_cfg?: Config): NativeCommandSpec[] => [...knownTo(currentLink()).specs];

export const listChatCommands = (_cfg?: Config): ChatCommandDefinition[] =>
  listNativeCommandSpecs().map(({ name, ...spec }) => ({
    ...spec,
    key: name,
    nativeName: name,
    textAliases: [`/${name}`],
    scope: "both",
  }));

export const listReservedChatSlashCommandNames = (): Set<string> =>
  new Set(listNativeCommandSpecs().map(({ name }) => name));

export const findCommandByNativeName = (name: string): ChatCommandDefinition | undefined =>
  listChatCommands().find(({ key }) => key === name.trim().toLowerCase());

export const isCommandEnabled = (_cfg: Config, key: string): boolean => findCommandByNativeName(key) !== undefined;

export function resolveTextCommand(text: string): { command: ChatCommandDefinition; args?: string } | null {
  const body = normalizeCommandBody(text);
  const alias = maybeResolveTextAlias(body) ?? "";
  const [command, args] = [findCommandByNativeName(alias.slice(1)), body.slice(alias.length).trim() || undefined];
  return command && (command.acceptsArgs || !args) ? { command, args } : null;
}

export const buildCommandsMessage = (_cfg?: Config): string =>
  listNativeCommandSpecs()
    .map(({ name, description }) => `/${name}: ${description}`)
    .join("\n");

// A command here takes its arguments as one text, so there are no named values to parse or menus to offer.

export interface CommandArgs {
  raw?: string;
}

export const parseCommandArgs = (_command: ChatCommandDefinition, text?: string): CommandArgs | undefined =>
  text?.trim() ? { raw: text.trim() } : undefined;

export const serializeCommandArgs = (_command: ChatCommandDefinition, args?: CommandArgs): string | undefined =>
  args?.raw?.trim() || undefined;

export const buildCommandText = (name: string, args = ""): string => `/${name} ${args.trim()}`.trimEnd();

export const buildCommandTextFromArgs = (command: ChatCommandDefinition, args?: CommandArgs): string =>
  buildCommandText(command.nativeName, args?.raw);

export function buildCommandsMessagePaginated(
  _cfg?: Config,
  _skills?: unknown,
  options: { page?: number; forcePaginatedList?: boolean } = {},
) {
  const lines = buildCommandsMessage().split("\n");
  const pages = chunkItems(lines, options.forcePaginatedList ? COMMANDS_A_PAGE : 0);
  const currentPage = clamp(options.page ?? 1, 1, pages.length);
  const text = pages[currentPage - 1]?.join("\n") ?? "";
  return { text, currentPage, totalPages: pages.length, hasPrev: currentPage > 1, hasNext: currentPage < pages.length };
}

/** Whether a channel should offer commands, or those of skills, in its platform's menu. */
export function resolveNativeCommandsEnabled(settings: {
  providerSetting?: unknown;
  globalSetting?: unknown;
  autoDefault?: boolean;
}): boolean {
  return asBoolean(settings.providerSetting ?? settings.globalSetting) ?? settings.autoDefault ?? false;
}

/** Both lists in one, where the first to have a name keeps it. */
export function mergeNativeCommandSpecs(
  lists: Record<"primary" | "secondary", NativeCommandSpec[]> & { onCollision?(name: string): void },
): NativeCommandSpec[] {
  const merged = new Map<string, NativeCommandSpec>();
  for (const [index, spec] of [...lists.primary, ...lists.secondary].entries()) {
    const name = spec.name.trim().toLowerCase();
    if (!merged.has(name)) merged.set(name, spec);
    else if (index >= lists.primary.length) lists.onCollision?.(name);
  }
  return [...merged.values()];
}

/** The models that a picker can offer, by provider. */
export async function buildModelsProviderData(_cfg?: Config, agentId?: string) {
  const { models } = currentLink().host;
  const [usable, usual] = await Promise.all([models.list(), models.describe(undefined, agentId)]);
  const byProvider = new Map<string, Set<string>>();
  for (const { provider, id } of usable)
    byProvider.set(provider, (byProvider.get(provider) ?? new Set<string>()).add(id));
  return {
    byProvider,
    providers: [...byProvider.keys()].sort(),
    resolvedDefault: { provider: usual?.provider, model: usual?.id },
    modelNames: new Map(usable.map(({ provider, id, name }) => [`${provider}/${id}`, name])),
  };
}
