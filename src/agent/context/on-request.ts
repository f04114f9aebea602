import type { Caller } from "../../core/caller.ts";
import type { Host } from "../../host/host.ts";
import { defaultModelRef, resolveModel } from "../../models/choose.ts";
import { estimateTokens } from "./budget.ts";
import type { CompactionRequest } from "./compaction.ts";
import { compact } from "./engine.ts";
import { historyOf } from "./history.ts";

/** What it takes to compact a session outside a turn, if there is such a session. */
export async function compactionRequestFor(
  host: Host,
  caller: Caller,
  instructions?: string,
): Promise<CompactionRequest | undefined> {
  const session = await host.sessions.find(caller.sessionKey);
  if (!session) return undefined;
  const ref = session.settings.model ?? (await defaultModelRef(host, caller.agentId));
  return {
    session,
    caller,
    model: ref ? await resolveModel(host, ref, caller.agentId) : undefined,
    instructions,
    force: true,
  };
}

/** `/compact`. */
export async function compactOnRequest(host: Host, caller: Caller, instructions: string): Promise<string> {
  const request = await compactionRequestFor(host, caller, instructions);
  if (!request) return "There is nothing to compact.";
  const size = async (): Promise<number> => estimateTokens(await historyOf(host, request.session));
  const before = await size();
  if (!(await compact(host, request))) return "There is nothing to compact.";
  return `Compacted the conversation from about ${before} tokens to ${await size()}.`;
}
