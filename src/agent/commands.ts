import type { Caller } from "../core/caller.ts";
import { detailsOf, isProblem } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { type Command, type CommandCall, type CommandOutcome, commandKeyOf } from "./command.ts";

const COMMAND_TIMEOUT_MS = 5 * 60_000;

export interface OwnedCommand {
  command: Command;
  scope: Scope;
}

export interface MatchedCommand extends OwnedCommand {
  args: string;
}

const indexOf = memoize((entries: readonly Entry<"command">[]) => {
  const byName = new Map<string, OwnedCommand>();
  for (const { item: command, scope } of entries) {
    if (!byName.has(commandKeyOf(command.name))) byName.set(commandKeyOf(command.name), { command, scope });
  }
  return byName;
});

export async function listCommands({ registry }: Host, caller: Caller): Promise<OwnedCommand[]> {
  const registered = indexOf(registry.list("command"));
  const commands = [...registered.values()];
  for (const { item, scope } of registry.list("commandSource")) {
    for (const command of await item.list(caller)) {
      if (!registered.has(commandKeyOf(command.name))) commands.push({ command, scope });
    }
  }
  return commands;
}

function match(text: string, lookUp: (key: string) => OwnedCommand | undefined): MatchedCommand | undefined {
  const [, name, args = ""] = /^\/([^\s:]+):?(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  const found = name === undefined ? undefined : lookUp(commandKeyOf(name));
  return found && (found.command.acceptsArgs || !args) ? { ...found, args } : undefined;
}

/** The registered command that `text` calls, if it calls one. */
export function findCommand({ registry }: Host, text: string): MatchedCommand | undefined {
  return match(text, (key) => indexOf(registry.list("command")).get(key));
}

/** As `findCommand`, and also among those that depend on who is asking. */
export async function findAnyCommand(host: Host, caller: Caller, text: string): Promise<MatchedCommand | undefined> {
  if (!text.trimStart().startsWith("/")) return undefined;
  const registered = findCommand(host, text);
  if (registered) return registered;
  const all = await listCommands(host, caller);
  return match(text, (key) => all.find(({ command }) => commandKeyOf(command.name) === key));
}

export function mayRun({ access = "authorized" }: Command, { caller, isAuthorized }: CommandCall): boolean {
  return access === "anyone" || caller.isOwner || (access === "authorized" && isAuthorized);
}

/** A failure is an answer too, so that the sender is never left with silence. */
export async function runCommand(
  host: Host,
  { command, scope }: OwnedCommand,
  call: CommandCall,
): Promise<CommandOutcome> {
  const name = `/${command.name}`;
  if (!mayRun(command, call)) return { text: `You are not allowed to use ${name}.`, isError: true };
  const endStep = host.activity.begin(call.caller, "command", name, scope.id);
  try {
    const outcome = await scope.call(`command ${name}`, COMMAND_TIMEOUT_MS, () => command.run(call));
    endStep?.("ok");
    return outcome;
  } catch (error) {
    endStep?.("failed");
    if (isProblem(error)) return { text: host.log.redact(error.message), isError: true };
    scope.log.error(`The command ${name} failed: ${detailsOf(error)}`);
    return { text: `${scope.title} failed in ${name}. The log has the cause.`, isError: true };
  }
}
