import { describeOwners, formatOwnership } from "../capabilities/owners.ts";
import { announce } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { VERSION } from "../host/versions.ts";
import { allowedModelRef } from "../models/allowed.ts";
import { announceSelection } from "../models/select.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { recordOf } from "../plugins/record.ts";
import { toolsFor } from "../tools/catalog.ts";
import type { CommandCall, CommandOutcome } from "./command.ts";
import { listCommands, mayRun } from "./commands.ts";
import { subagentsOf } from "./subagents/runs.ts";
import { endSession, openSession } from "./transcript.ts";
import { sessionModelRef } from "./turn-model.ts";
import { turnsOf } from "./turns.ts";

const NO_MODEL = 'none yet. Add one with "pulseclaw onboard"';

export async function status(host: Host, { caller }: CommandCall): Promise<Reply> {
  const model = await sessionModelRef(host, caller.agentId, await host.sessions.find(caller.sessionKey));
  const tools = await toolsFor(host, { ...caller, model });
  const plugins = pluginsOf(host).list().map(recordOf);
  const idsWith = (wanted: string): string[] => plugins.filter((each) => each.status === wanted).map(({ id }) => id);
  const lines = [
    `Pulseclaw ${VERSION}`,
    `Session: ${caller.sessionKey}${(await turnsOf(host).isBusy(caller.sessionKey)) ? " (in a turn)" : ""}`,
    `Model: ${model ?? NO_MODEL}`,
    `Tools: ${tools.map(({ name }) => name).join(", ") || "none"}`,
    `Plugins: ${idsWith("loaded").join(", ") || "none"}`,
    ...(await describeOwners(host)).filter(({ owner, problem }) => owner ?? problem).map(formatOwnership),
    idsWith("error").length > 0 && `Failed plugins: ${idsWith("error").join(", ")}. Run "pulseclaw doctor".`,
  ];
  return { text: lines.filter(Boolean).join("\n") };
}

export async function help(host: Host, call: CommandCall): Promise<Reply> {
  const commands = (await listCommands(host, call.caller)).filter(({ command }) => mayRun(command, call));
  return { text: commands.map(({ command }) => `/${command.name} - ${command.description}`).join("\n") };
}

export async function startOver(host: Host, { caller, args, text }: CommandCall): Promise<CommandOutcome> {
  const notes = await endSession(host, caller, /^\s*\/reset/i.test(text) ? "reset" : "new");
  return args ? { prompt: args } : { text: ["Started a new session.", ...notes].join("\n") };
}

export async function stop(host: Host, { caller }: CommandCall): Promise<Reply> {
  host.cluster.tell("stopSubagents", caller.sessionKey);
  const hadChildren = subagentsOf(host).killChildren(caller.sessionKey).length > 0;
  const wasRunning = (await turnsOf(host).stop(caller.sessionKey)) || hadChildren;
  const notes = await announce(host, "command:stop", {}, caller);
  return { text: [wasRunning ? "Stopped." : "Nothing is running.", ...notes].join("\n") };
}

export async function model(host: Host, { caller, args }: CommandCall): Promise<Reply> {
  const session = await openSession(host, caller);
  if (args) {
    const patch = { model: args === "default" ? undefined : await allowedModelRef(host, args, caller.agentId) };
    await host.sessions.configure(session, patch);
    await announce(host, "session:patch", { patch }, caller);
    if (patch.model) await announceSelection(host, patch.model);
  }
  return { text: `Model: ${(await sessionModelRef(host, caller.agentId, session)) ?? NO_MODEL}` };
}
