import type { Config } from "../../config/setting.ts";
import { memoize } from "../../core/values.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { maybeResolveTextAlias, normalizeCommandBody } from "./command-gate.ts";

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
