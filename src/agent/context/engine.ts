import { messageOf } from "../../core/errors.ts";
import { announce, fire } from "../../core/hooks.ts";
import type { Message } from "../../core/messages.ts";
import type { Host } from "../../host/host.ts";
import { configWithDefaults } from "../../plugins/bundle-defaults.ts";
import { estimateTokens, startOfRecent } from "./budget.ts";
import type { CompactionRequest } from "./compaction.ts";
import { budgetOf, type ContextRequest, historyOf } from "./history.ts";
import { chosenEngine } from "./holder.ts";
import { compactionSettings } from "./settings.ts";
import type { Assembled, ContextEngine, EngineCall } from "./slots.ts";

const ENGINE_TIMEOUT_MS = 30_000;
const COMPACT_TIMEOUT_MS = 600_000;

/** Calls the plugin that holds the slot, if one does. When it fails, that is logged and the gateway's own way is used. */
export async function askEngine<Result>(
  host: Host,
  step: string,
  action: (engine: ContextEngine) => Promise<Result>,
  timeoutMs = ENGINE_TIMEOUT_MS,
): Promise<Result | undefined> {
  const entry = chosenEngine(host);
  return entry?.scope
    .call(`context engine ${step}`, timeoutMs, () => action(entry.item))
    .catch((error: unknown) => {
      entry.scope.log.error(
        `Context engine "${entry.item.id}" failed in ${step} and was passed over: ${messageOf(error)}`,
      );
      return undefined;
    });
}

function engineCall(host: Host, request: ContextRequest, messages: Message[]): EngineCall {
  const { id: sessionId, key: sessionKey, agentId } = request.session;
  const { id: model, provider } = request.model ?? {};
  return { sessionId, sessionKey, agentId, messages, tokenBudget: budgetOf(host, request), model, provider };
}

/** What the model is to see of the session before this turn. */
export async function assembleContext(host: Host, request: ContextRequest & { prompt: string }): Promise<Assembled> {
  const ownsCompaction = await askEngine(host, "start", (engine) => engine.ownsCompaction());
  const history = await historyOf(host, request.session);
  const messages = ownsCompaction ? history : await fitted(host, request, history);
  const assembled = await askEngine(host, "assemble", (engine) => {
    return engine.assemble({ ...engineCall(host, request, messages), prompt: request.prompt });
  });
  return assembled ?? { messages: ownsCompaction ? await fitted(host, request, history) : messages };
}

async function fitted(host: Host, request: ContextRequest, history: Message[]): Promise<Message[]> {
  const budget = budgetOf(host, request);
  if (estimateTokens(history) <= budget) return history;
  const mayCompact = compactionSettings(configWithDefaults(host), request.caller.agentId).enabled;
  const messages = mayCompact && (await tryToCompact(host, request)) ? await historyOf(host, request.session) : history;
  // Without a summary, the oldest turns are left out of this prompt and stay in the transcript.
  return messages.slice(startOfRecent(messages, budget));
}

/** Makes room after the model has refused a prompt as too long, and says whether it could. */
export function compactContext(host: Host, request: ContextRequest): Promise<boolean> {
  return tryToCompact(host, { ...request, force: true });
}

function tryToCompact(host: Host, request: CompactionRequest): Promise<boolean> {
  return compact(host, request).catch((error: unknown) => {
    request.signal?.throwIfAborted();
    host.log.logger("context").warn(`Session ${request.session.key} could not be summarised: ${messageOf(error)}`);
    return false;
  });
}

export async function compact(host: Host, request: CompactionRequest): Promise<boolean> {
  const { session, instructions } = request;
  const context = { ...request.caller, sessionId: session.id };
  const messages = await historyOf(host, session);
  if (messages.length === 0) return false;
  const before = { messageCount: messages.length, tokenCount: estimateTokens(messages) };
  await fire(host, "beforeCompaction", { ...before, messages }, context);
  await announce(host, "session:compact:before", { ...before, sessionId: session.id }, context);

  const call = { ...engineCall(host, request, messages), instructions };
  const through = session.settings.summary?.through;
  const isDone = await askEngine(
    host,
    "compact",
    async (engine) => (await engine.compact(call)) && engine.ownsCompaction(),
    COMPACT_TIMEOUT_MS,
  );
  // The engine may have handed the work back to the gateway, which then stored a summary.
  session.settings = (await host.sessions.find(session.key))?.settings ?? session.settings;
  if (!isDone && session.settings.summary?.through === through) {
    const { summariseOlderTurns } = await import("./compaction.ts");
    if (!(await summariseOlderTurns(host, request))) return false;
  }

  const left = await historyOf(host, session);
  const isFirstSummary = through === undefined && session.settings.summary !== undefined;
  const compactedCount = messages.length - left.length + Number(isFirstSummary);
  const after = { messageCount: left.length, tokenCount: estimateTokens(left), compactedCount };
  await fire(host, "afterCompaction", after, context);
  await announce(host, "session:compact:after", { ...after, sessionId: session.id }, context);
  return true;
}

export async function afterTurn(
  host: Host,
  request: ContextRequest & { history: Message[]; newMessages: Message[] },
): Promise<void> {
  const { history, newMessages, caller } = request;
  await askEngine(host, "afterTurn", (engine) => {
    return engine.afterTurn({
      ...engineCall(host, request, history),
      newMessages,
      isHeartbeat: caller.trigger === "heartbeat",
    });
  });
}
