import { agentIdOfSessionKey, locateSession } from "../agent/agents.ts";
import { listCommands as commandsFor } from "../agent/commands.ts";
import { isApprover } from "../approvals/approvers.ts";
import type { Conversation } from "../core/caller.ts";
import { messageOf, Problem } from "../core/errors.ts";
import type { Asker } from "../host/plugin-calls.ts";
import type { SavedMedia, SaveOptions } from "../media/store.ts";
import { type Binding, findBinding } from "./bindings.ts";
import type { Deliver } from "./channel.ts";
import { findLine, type Line } from "./find.ts";
import { ownLine } from "./own-line.ts";
import { pairedSenders, requestPairing as request, type Sender } from "./pairing.ts";
import type { Progress } from "./progress.ts";
import type { Answered } from "./queue.ts";
import { type Arrival, receive as letIn, type Receipt } from "./receive.ts";
import { mainKey } from "./settings.ts";

export { detachBinding, requestBinding } from "./bindings.ts";
export { callButtonHandler, hasButtonHandler } from "./buttons.ts";
export { isLoaded, reportOwnSend, screenOwnSend, send, sendAtOnce, sendingHooksInUse } from "./send-calls.ts";

function onLine(line: Line | undefined, arrival: Arrival): Arrival {
  if (!line) return arrival;
  return {
    ...arrival,
    conversation: { ...arrival.conversation, channel: line.channel.id, accountId: line.account.id },
  };
}

/** Hands in a message for the host to admit and route. Resolves once it is stored, or with `untilAnswered` answered. */
export async function receive(asker: Asker, arrival: Arrival, untilAnswered = false): Promise<Receipt["status"]> {
  const { channel, accountId } = arrival.conversation;
  const line = await ownLine(asker, channel, accountId);
  if (!line) {
    throw new Problem(
      "NOT_FOUND",
      `${asker.scope.title} handed in a message for account "${accountId}" of channel "${channel}", which is not loaded`,
      {
        fix: "Register the channel first, and name one of its accounts.",
      },
    );
  }
  const { status, answered } = await letIn(asker.host, line, onLine(line, { ...arrival, isAuthorized: undefined }));
  if (untilAnswered) await answered;
  return status;
}

/** Hands in a message that the plugin has routed, and resolves when the answer has gone out through `deliver`. */
export async function dispatch(
  asker: Asker,
  arrival: Arrival,
  deliver: Deliver,
  tell: (progress: Progress) => Promise<void>,
  { signal, takesWholeText }: { signal?: AbortSignal; takesWholeText?: boolean },
): Promise<Answered> {
  const { host, scope } = asker;
  const { channel, accountId } = arrival.conversation;
  const line = await ownLine(asker, channel, accountId);
  // A channel that leaves admission to the host gets it even for an account that it does not list.
  const guard = line ?? (await findLine(host, channel));
  const isAuthorized = guard?.channel.hostAdmits ? undefined : arrival.isAuthorized === true;
  const { answered } = await letIn(
    host,
    guard,
    { ...onLine(line, arrival), isAuthorized },
    {
      callback: { scope, deliver, takesWholeText },
      signal,
      onProgress: (progress) =>
        void scope.run(() => tell(progress)).catch((error: unknown) => scope.log.debug(messageOf(error))),
    },
  );
  return answered ?? { parts: 0 };
}

/** Sends what an agent's main session says unasked to this chat from now on, if an approver is at its other end. */
export async function followOwner(asker: Asker, sessionKey: string, conversation: Conversation): Promise<void> {
  const { config, sessions } = asker.host;
  const line = await ownLine(asker, conversation.channel, conversation.accountId);
  const isMain = sessionKey === `agent:${agentIdOfSessionKey(sessionKey)}:${mainKey(config.current)}`;
  const session = line && isMain && isApprover(config.current, conversation) && (await sessions.find(sessionKey));
  if (session) await sessions.configure(session, { conversation });
}

export async function listPaired(asker: Asker, channel: string, accountId: string): Promise<string[]> {
  await ownLine(asker, channel, accountId);
  return pairedSenders(asker.host, channel, accountId);
}

export async function requestPairing(
  asker: Asker,
  sender: Sender,
  name?: string,
): Promise<{ code: string; created: boolean }> {
  await ownLine(asker, sender.channel, sender.accountId);
  return request(asker.host, sender, name);
}

export async function saveMedia({ host }: Asker, buffer: Uint8Array, options: SaveOptions): Promise<SavedMedia> {
  return (await import("../media/store.ts")).saveMedia(host.paths, buffer, options);
}

/** The slash commands that a platform's menu can offer. */
export async function listCommands({
  host,
}: Asker): Promise<{ name: string; description: string; acceptsArgs: boolean }[]> {
  const commands = await commandsFor(host, { origin: "sender", isOwner: false, ...locateSession(host.config.current) });
  return commands.map(({ command: { name, description, acceptsArgs = false } }) => ({
    name,
    description,
    acceptsArgs,
  }));
}

export async function currentBinding({ host, scope }: Asker, conversation: Conversation): Promise<Binding | undefined> {
  const binding = await findBinding(host, conversation);
  return binding?.pluginId === scope.id ? binding : undefined;
}
