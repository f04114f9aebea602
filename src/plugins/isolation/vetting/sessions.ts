import type { Wake } from "../../../agent/heartbeat/beats.ts";
import { type RunTarget, separateFolder } from "../../../agent/run-target.ts";
import { attempt, randomId } from "../../../core/values.ts";
import { ownsChannel } from "./claims.ts";
import { grantOf, type Petitioner, refusal, vetModelUse } from "./petitioner.ts";

// A restricted plugin keeps to the sessions that it started, and may also look up and notify those of its own channel.

function ownSessionKey(petitioner: Petitioner, key: string): string {
  const prefix = `plugin:${petitioner.pluginId}:`.toLowerCase();
  const afterAgent = key.toLowerCase().replace(/^agent:[^:]+:/, "");
  if (afterAgent.startsWith(prefix)) return key;
  if (/^agent:/i.test(key)) throw refusal(petitioner, `use the session ${key}, which it did not start`);
  return prefix + key;
}

function notifiedSessionKey(petitioner: Petitioner, key?: string): string {
  if (!key) throw refusal(petitioner, "use the main session");
  const [, channel] = /^agent:[^:]+:([^:]+):/.exec(key) ?? [];
  return channel && ownsChannel(petitioner, channel) ? key : ownSessionKey(petitioner, key);
}

export function usesSession(petitioner: Petitioner, args: [sessionKey: string]): void {
  args[0] = ownSessionKey(petitioner, args[0] ?? randomId());
}

export function findsSession(petitioner: Petitioner, args: [sessionKey: string]): void {
  args[0] = notifiedSessionKey(petitioner, args[0]);
}

export function listsSessions(petitioner: Petitioner, args: [isShown: (key: string) => boolean]): void {
  args[0] = (key) => attempt(() => notifiedSessionKey(petitioner, key)) === key;
}

export function configuresSession(petitioner: Petitioner, args: [sessionKey: string]): void {
  vetModelUse(petitioner);
  usesSession(petitioner, args);
}

export function queuesEvent(petitioner: Petitioner, args: [text: string, target: RunTarget]): void {
  args[1] = { ...args[1], sessionKey: notifiedSessionKey(petitioner, args[1].sessionKey) };
}

export function announces(petitioner: Petitioner, args: [{ runId: string; sessionKey?: string }]): void {
  const { runId, sessionKey } = args[0];
  args[0] = { runId, sessionKey: sessionKey && notifiedSessionKey(petitioner, sessionKey) };
}

export function wakesSession(petitioner: Petitioner, args: [Wake]): void {
  const { sessionKey, target = "last" } = args[0];
  if (target !== "last" && target !== "none") throw refusal(petitioner, `send a heartbeat's answer to "${target}"`);
  vetModelUse(petitioner);
  args[0] = { ...args[0], sessionKey: notifiedSessionKey(petitioner, sessionKey), grant: grantOf(petitioner) };
}

export function startsTurn(petitioner: Petitioner, args: [RunTarget]): void {
  const { isOwner, workspaceDir, sessionKey = randomId() } = args[0];
  if (isOwner) throw refusal(petitioner, "start a turn with an owner's rights");
  if (separateFolder(petitioner.host, workspaceDir)) throw refusal(petitioner, "give a turn another workspace");
  vetModelUse(petitioner);
  const rights = { workspaceDir: undefined, grant: grantOf(petitioner) };
  args[0] = { ...args[0], ...rights, sessionKey: ownSessionKey(petitioner, sessionKey) };
}

export async function awaitsRun(petitioner: Petitioner, [runId]: [string]): Promise<void> {
  const run = (await import("../../../agent/subagents/runs.ts")).subagentsOf(petitioner.host).find(runId);
  if (run && run.parent.grant?.pluginId !== petitioner.pluginId)
    throw refusal(petitioner, "wait for another's subagent");
}
